import { z } from "zod";
import type { SchemaStyle } from "./advertise.js";
import { exactSchema, listedAs } from "./exact-schema.js";
import { type FlattenOptions, flatten } from "./flatten.js";

type Actions = Record<string, z.ZodObject>;

/** The parsed `request`: one member for each action. */
export type ActionRequest<A extends Actions> = {
  [Name in keyof A & string]: { action: Name } & Fields<z.output<A[Name]>>;
}[keyof A & string];

type ActionArguments<A extends Actions> = {
  [Name in keyof A & string]: { action: Name } & Fields<z.input<A[Name]>>;
}[keyof A & string];

// zod types an empty object as Record<string, never>, which would forbid `action` itself.
type Fields<T> = T extends Record<string, never> ? unknown : T;

export type RequestEnvelope<A extends Actions> = z.ZodObject<{
  request: z.ZodType<ActionRequest<A>, ActionArguments<A>>;
}>;

type Failure = {
  success: false;
  error: {
    code: string;
    message: string;
    suggestion?: string;
    retryable: boolean;
    retryAfterMs?: number;
    details?: unknown;
  };
};

export type ResponseEnvelope<Shape extends z.ZodRawShape> = z.ZodObject<{
  response: z.ZodType<
    ({ success: true } & Fields<z.output<z.ZodObject<Shape>>>) | Failure,
    ({ success: true } & Fields<z.input<z.ZodObject<Shape>>>) | Failure
  >;
}>;

interface EnvelopeOptions {
  /** How the union is listed. Default: `flat`. */
  style?: SchemaStyle;
}

/**
 * `{ request: { action, ... } }`, validated as a union on `action` and listed as one object.
 *
 * @example
 * ```ts
 * import { requestEnvelope } from "@mcp-sluice/schemas";
 * import { z } from "zod";
 *
 * const input = requestEnvelope({ get: z.object({ id: z.string() }), list: z.object({}) });
 * input.parse({ request: { action: "get", id: "7" } }).request.action; // => "get"
 * ```
 */
export function requestEnvelope<A extends Actions>(
  actions: A,
  options: EnvelopeOptions = {},
): RequestEnvelope<A> {
  const [first, ...others] = Object.entries(actions).map(([name, input]) => tagged(name, input));
  if (!first) throw new TypeError("An envelope needs at least one action.");
  const union = z.discriminatedUnion("action", [first, ...others]);
  const listed: z.ZodType = listUnion(union, options, { io: "input", onConflict: refuseConflict });
  // Object.entries forgets which name goes with which schema; RequestEnvelope says it again.
  const request = listed as z.ZodType<ActionRequest<A>, ActionArguments<A>>;
  return listedAs(z.object({ request }), { $schema: undefined });
}

/** `{ response: { success: true, ...shape } | { success: false, error } }`. */
export function responseEnvelope<Shape extends z.ZodRawShape>(
  shape: Shape | z.ZodObject<Shape>,
  options: EnvelopeOptions = {},
): ResponseEnvelope<Shape> {
  const fields = shape instanceof z.ZodObject ? shape.shape : shape;
  if ("success" in fields) throw new TypeError('The field name "success" belongs to the envelope.');
  const error = z.object({
    code: z.string(),
    message: z.string(),
    suggestion: z.string().optional(),
    retryable: z.boolean(),
    retryAfterMs: z.number().optional(),
    details: z.unknown().optional(),
  });
  const union = z.discriminatedUnion("success", [
    z.object({ success: z.literal(true) }).extend<Shape>(fields),
    z.object({ success: z.literal(false), error }),
  ]);
  const listed: z.ZodType = listUnion(union, options, { io: "output" });
  // TypeScript cannot work out the type of an extended shape while the shape is generic.
  const response = listed as ResponseEnvelope<Shape>["shape"]["response"];
  return listedAs(z.object({ response }), { $schema: undefined });
}

function tagged(name: string, input: z.ZodObject): z.ZodObject {
  if (!(input instanceof z.ZodObject)) {
    throw new TypeError(
      `The input of action "${name}" must be a z.object() from zod 4.2 or later.`,
    );
  }
  if ("action" in input.shape) {
    throw new TypeError(`Action "${name}" has a field named "action". Rename that field.`);
  }
  // Cloning keeps the input's refinements, and puts `action` first in the listing.
  const member = input.clone({ ...input.def, shape: { action: z.literal(name), ...input.shape } });
  return input.description ? member.describe(input.description) : member;
}

function listUnion<Union extends z.ZodType>(
  union: Union,
  { style = "flat" }: EnvelopeOptions,
  options: FlattenOptions,
): Union {
  if (style === "union") return listedAs(union, { type: "object" });
  const { description: _shared, ...flat } = flatten(exactSchema(union, options.io), options);
  return listedAs(union, { ...flat, oneOf: undefined, anyOf: undefined });
}

function refuseConflict(field: string, types: string[]): never {
  throw new TypeError(
    `Actions give the field "${field}" different types (${types.join("; ")}), and a flat listing ` +
      "has room for one. Rename one of the fields.",
  );
}
