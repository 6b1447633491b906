import { z } from "zod";
import { type AnySchema, jsonSchemaOf } from "./any-schema.js";
import { flatten } from "./flatten.js";
import type { JsonSchema } from "./json-schema.js";
import { MAX_SCHEMA_BYTES } from "./lint/lint-tools.js";

export type SchemaStyle = "flat" | "union";

export interface ListingOptions {
  /** `flat`, the default, works in every client. `union` keeps `oneOf` and the like. */
  style?: SchemaStyle;
  /** Whether the schema describes a tool's arguments (the default) or its result. */
  io?: "input" | "output";
}

/** The JSON Schema to put in `tools/list`. */
export function toJsonSchema(schema: AnySchema, options: ListingOptions = {}): JsonSchema {
  const { style = "flat", io = "input" } = options;
  const exact = jsonSchemaOf(schema, io);
  return style === "flat" ? flatten(exact, { io }) : { type: "object", ...exact };
}

/**
 * A schema for `registerTool` that lists `schema` and lets every argument through. The SDK
 * validates before it calls a handler, so without this, repair and Sluice's error shape would
 * never run. The handler must call `parseArguments`.
 *
 * @example
 * ```ts
 * import { advertise, parseArguments } from "@mcp-sluice/schemas";
 * import { z } from "zod";
 *
 * const input = z.object({ count: z.number() });
 * server.registerTool("repeat", { inputSchema: advertise(input) }, async (args) => {
 *   const { count } = await parseArguments(input, args);
 *   return { content: [{ type: "text", text: "ha".repeat(count) }] };
 * });
 * ```
 */
export function advertise(
  schema: AnySchema,
  options: ListingOptions = {},
): z.ZodObject<Record<never, never>, z.core.$loose> {
  const listing = "~standard" in schema ? toJsonSchema(schema, options) : schema;
  warnIfLarge(listing);
  const keywords = { ...listing, $schema: undefined };
  const carrier = z.looseObject({});
  // Metadata would not do: an SDK beside zod 3.25 converts with that version, which cannot see it.
  carrier._zod.toJSONSchema = () => ({ type: "object", ...keywords });
  return carrier;
}

function warnIfLarge(listing: JsonSchema): void {
  const text = JSON.stringify(listing);
  const bytes = Buffer.byteLength(text);
  if (bytes < MAX_SCHEMA_BYTES) return;
  process.emitWarning(
    `A tool's schema takes ${bytes} bytes, and Codex drops descriptions past ${MAX_SCHEMA_BYTES}. ` +
      `Split the tool or shorten its descriptions. It starts: ${text.slice(0, 200)}`,
    { code: "SLUICE_LARGE_SCHEMA" },
  );
}
