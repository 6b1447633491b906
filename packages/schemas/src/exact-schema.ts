import { z } from "zod";
import { DECLARED_ALIASES } from "./aliases.js";
import type { JsonSchema } from "./json-schema.js";

/** Marks metadata that replaces a schema's listing, and holds the keywords that it set. */
const LISTING = Symbol.for("mcp-sluice.listing");

const NOT_IN_JSON = ["date", "bigint", "map", "set"];

/** Makes any SDK list `schema` with these keywords. An undefined keyword is left out. */
export function listedAs<Schema extends z.ZodType>(schema: Schema, keywords: JsonSchema): Schema {
  return schema.meta({ ...keywords, [LISTING]: Object.keys(keywords) });
}

/** The JSON Schema of what `schema` validates, whatever `listedAs` has made it show. */
export function exactSchema(
  schema: z.ZodType,
  io: "input" | "output",
  { keepsAliases = false } = {},
): JsonSchema {
  const unlisted = keepsAliases ? [] : [DECLARED_ALIASES];
  const metadata = z.registry<Record<string, unknown>>();
  metadata.get = (part) => withoutListing(z.globalRegistry.get(part), unlisted);
  const generated: Record<string, unknown> = z.toJSONSchema(schema, {
    io,
    metadata,
    unrepresentable: "any",
    override: io === "input" ? checkSendable : undefined,
  });
  const { $schema: _dialect, ...exact } = generated;
  return exact;
}

/** A field that no JSON value can satisfy would make its tool impossible to call. */
function checkSendable({
  zodSchema,
  jsonSchema,
}: {
  zodSchema: z.core.$ZodTypes;
  jsonSchema: Record<string, unknown>;
}): void {
  const { def } = zodSchema._zod;
  if (!NOT_IN_JSON.includes(def.type)) return;
  if (!("coerce" in def && def.coerce)) {
    throw new TypeError(
      `A client cannot send z.${def.type}() in JSON. Take a string or an array, such as z.iso.datetime().`,
    );
  }
  jsonSchema.type = "string";
  if (def.type === "date") jsonSchema.format = "date-time";
}

function withoutListing(
  meta: object | undefined,
  unlisted: string[],
): Record<string, unknown> | undefined {
  if (!meta) return undefined;
  const listed: unknown = Reflect.get(meta, LISTING);
  const hidden: unknown[] = [listed ?? [], unlisted].flat();
  return Object.fromEntries(Object.entries(meta).filter(([keyword]) => !hidden.includes(keyword)));
}
