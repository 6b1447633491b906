// A tool whose result has a schema.
import { ToolFailure } from "@mcp-sluice/failure";
import { ToolError } from "@mcp-sluice/internal/errors";
import {
  DATA_KEYWORDS,
  type Fields,
  fieldsOf,
  isJsonObject,
  isRecord,
  type JsonObject,
  toJsonValue,
} from "@mcp-sluice/internal/json";
import { READ_TOOL_NAME } from "@mcp-sluice/internal/mcp";
import type { OutputParams } from "@mcp-sluice/output";
import { type AnySchema, type JsonSchema, toJsonSchema } from "@mcp-sluice/schemas";
import { check } from "@mcp-sluice/schemas/private";

const BOUNDS_ON_SIZE = new Set(["minItems", "minLength", "contains", "minContains"]);
const MAPS_OF_SCHEMAS = new Set(["properties", "patternProperties", "$defs", "definitions"]);

const TRUNCATED = {
  type: "object",
  description: "Present if the result was cut",
  properties: {
    summary: { type: "string" },
    next: {
      type: "object",
      description: `Arguments for ${READ_TOOL_NAME}`,
      additionalProperties: true,
    },
  },
};

/** The schema as it is listed: a cut result satisfies it too. */
export function outputListing(schema: AnySchema): JsonSchema {
  const exact = toJsonSchema(schema, { io: "output", style: "union" });
  if (exact.type !== "object" || !exact.properties || "truncated" in exact.properties) {
    throw new TypeError(
      'An output schema must be of one object, and leave the field "truncated" to Sluice.',
    );
  }
  const listing = fieldsOf(relaxed(exact));
  return { ...listing, properties: { ...fieldsOf(listing.properties), truncated: TRUNCATED } };
}

function relaxed(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(relaxed);
  if (!isRecord(schema)) return schema;
  const each = (holder: Fields, change: (value: unknown, key: string) => unknown): Fields =>
    Object.fromEntries(Object.entries(holder).map(([key, value]) => [key, change(value, key)]));
  // Clients check with draft 7, to which a tuple of today's draft means something else.
  const { prefixItems, ...rest } = schema;
  if (Array.isArray(prefixItems)) {
    return relaxed({ ...rest, items: { anyOf: [...prefixItems, rest.items ?? true] } });
  }
  const kept = Object.entries(schema).filter(([keyword]) => !BOUNDS_ON_SIZE.has(keyword));
  return each(Object.fromEntries(kept), (value, keyword) => {
    if (DATA_KEYWORDS.has(keyword)) return value;
    return MAPS_OF_SCHEMAS.has(keyword) ? each(fieldsOf(value), relaxed) : relaxed(value);
  });
}

/** The parsed result. One that breaks the tool's own schema is a broken tool. */
export async function checkedOutput(schema: AnySchema, data: unknown): Promise<JsonObject> {
  const outcome = await check(schema, "~standard" in schema ? data : toJsonValue(data));
  const value = outcome.problems ? undefined : toJsonValue(outcome.value);
  if (isJsonObject(value)) return value;
  const problems = outcome.problems?.slice(0, 5).join("; ");
  throw new ToolFailure(
    "bad_response",
    `The result does not fit the tool's output schema. ${problems}`,
  );
}

/** A filter or a format would give a value that the schema does not describe. */
export function refuseReshaping({ output_format, ...params }: OutputParams): void {
  const given = { ...params, output_format: output_format === "json" ? undefined : output_format };
  const [name] =
    Object.entries(given).find(([key, value]) => value && !key.startsWith("max_output_")) ?? [];
  if (name === undefined) return;
  throw new ToolError(
    "VALIDATION_ERROR",
    `This tool's result has a fixed shape, so it takes no ${name}. Nothing was run.`,
    {
      suggestion: `Call it without. If the result is cut, give ${name} to ${READ_TOOL_NAME}.`,
    },
  );
}
