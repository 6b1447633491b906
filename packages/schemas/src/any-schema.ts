// One way to list and to check a schema of any library.
import { fieldsOf, isRecord } from "@mcp-sluice/internal/json";
import { z } from "zod";
import { zodToJsonSchema } from "zod-to-json-schema";
import { exactSchema } from "./exact-schema.js";
import type { JsonSchema } from "./json-schema.js";

type Side = "input" | "output";

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

type Outcome<Value> =
  { readonly value: Value; readonly issues?: undefined } | { readonly issues: readonly Issue[] };

/** The interface that zod, Valibot, ArkType and others share: https://standardschema.dev. */
interface StandardSchema<Input = unknown, Output = Input> {
  readonly "~standard": {
    readonly vendor: string;
    readonly validate: (value: unknown) => Outcome<Output> | Promise<Outcome<Output>>;
    readonly types?: { readonly input: Input; readonly output: Output } | undefined;
  };
}

/** A Standard Schema that can give its JSON Schema, a zod 3 schema, or a plain JSON Schema. */
export type AnySchema = StandardSchema | Readonly<Record<string, unknown>>;

/** What a schema takes or gives. A plain JSON Schema says no more than that it is an object. */
export type TypeOf<Schema, Of extends Side = "output"> = Schema extends StandardSchema
  ? NonNullable<Schema["~standard"]["types"]>[Of]
  : Record<string, unknown>;

export function jsonSchemaOf(
  schema: AnySchema,
  io: Side,
  options = { keepsAliases: false },
): JsonSchema {
  if (schema instanceof z.ZodType) return exactSchema(schema, io, options);
  const { $schema: _dialect, ...exact } = isStandard(schema)
    ? generated(schema, io)
    : plain(schema);
  return exact;
}

function isStandard(schema: AnySchema): schema is StandardSchema {
  return "~standard" in Object(schema);
}

function plain(schema: unknown): Record<string, unknown> {
  const keywords = ["type", "properties", "oneOf", "anyOf", "allOf", "$ref"];
  // A bare shape, as `registerTool` takes one, may have a field called `type`.
  const isShape = Object.values(fieldsOf(schema)).some((value) => "~standard" in Object(value));
  if (isRecord(schema) && !isShape && keywords.some((keyword) => keyword in schema)) return schema;
  throw new TypeError(
    "This is no schema. Give z.object({ ... }), another Standard Schema or a JSON Schema.",
  );
}

function generated(schema: StandardSchema, io: Side): Record<string, unknown> {
  const { vendor, jsonSchema } = fieldsOf(schema["~standard"]);
  const convert = fieldsOf(jsonSchema)[io];
  if (typeof convert === "function") return fieldsOf(convert({ target: "draft-2020-12" }));
  if (vendor === "zod" && "_def" in schema) {
    const sides = { pipeStrategy: io, effectStrategy: io === "input" ? io : "any" } as const;
    // Only a schema of zod 3 has `_def` and no converter of its own.
    return zodToJsonSchema(schema as Parameters<typeof zodToJsonSchema>[0], sides);
  }
  const advice =
    vendor === "valibot" ? " Wrap it in toStandardJsonSchema, from @valibot/to-json-schema." : "";
  throw new TypeError(`This ${String(vendor)} schema cannot give its JSON Schema.${advice}`);
}

/** The parsed value, or one line for each thing that is wrong with it. */
export async function check(
  schema: AnySchema,
  value: unknown,
): Promise<{ value: unknown; problems?: undefined } | { problems: string[] }> {
  const outcome = await outcomeOf(schema, value);
  return outcome.issues
    ? { problems: Array.from(outcome.issues, describe) }
    : { value: outcome.value };
}

async function outcomeOf(schema: AnySchema, value: unknown): Promise<Outcome<unknown>> {
  // zod's standard interface would run an asynchronous check twice.
  if (schema instanceof z.ZodType) {
    const { success, data, error } = await schema.safeParseAsync(value);
    return success ? { value: data } : error;
  }
  if (isStandard(schema)) return schema["~standard"].validate(value);
  return (await import("./json-validator.js")).validateJson(schema, value);
}

function describe({ message, path = [] }: Issue): string {
  const text = message.replace(/^Invalid input: /, "").replace(/undefined$/, "nothing");
  const steps = Array.from(path, (step) => String(typeof step === "object" ? step.key : step));
  return steps.length > 0 ? `${steps.join(".")}: ${text}` : text;
}

/** A zod object with the same fields that checks nothing, for where only zod will do. */
export function standInFor({
  properties = {},
  required = [],
  additionalProperties,
}: JsonSchema): z.ZodObject {
  const fields = Object.entries(properties).map(([name, keywords]) => {
    const field = z.unknown().meta(fieldsOf(keywords));
    return [name, required.includes(name) ? field : field.optional()];
  });
  return (additionalProperties ? z.looseObject : z.object)(Object.fromEntries(fields));
}
