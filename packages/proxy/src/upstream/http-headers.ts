// From revision 2026-07-28, parts of a request are repeated as headers for gateways to route by.
import { type Fields, fieldsOf, isRecord } from "@mcp-sluice/internal/json";
import { revisionOf } from "@mcp-sluice/internal/mcp";

const NAMED_BY: Record<string, string> = {
  "tools/call": "name",
  "prompts/get": "name",
  "resources/read": "uri",
  "tasks/get": "taskId",
  "tasks/update": "taskId",
  "tasks/cancel": "taskId",
  "events/poll": "name",
  "events/stream": "name",
  "events/subscribe": "name",
  "events/unsubscribe": "name",
};

/** `schemas` holds each tool's input schema, which says what arguments to repeat. */
export function routingHeaders(
  request: Fields,
  schemas: Map<unknown, unknown>,
): Record<string, string> {
  const revision = revisionOf(request);
  if (!revision) return {};
  const method = String(request.method);
  const params = fieldsOf(request.params);
  const name = params[NAMED_BY[method] ?? ""];
  const repeated =
    method === "tools/call" ? repeatedArguments(schemas.get(name), params.arguments) : [];
  return {
    "mcp-protocol-version": revision,
    "mcp-method": method,
    ...(typeof name === "string" && { "mcp-name": headerValue(name) }),
    ...Object.fromEntries(repeated),
  };
}

function* repeatedArguments(schema: unknown, value: unknown): Generator<[string, string]> {
  const { properties, "x-mcp-header": header } = fieldsOf(schema);
  const isScalar =
    typeof value === "string" || typeof value === "number" || typeof value === "boolean";
  if (typeof header === "string" && isScalar) {
    yield [`mcp-param-${header}`, headerValue(String(value))];
  }
  if (!isRecord(value)) return;
  for (const [key, field] of Object.entries(fieldsOf(properties))) {
    yield* repeatedArguments(field, value[key]);
  }
}

function headerValue(text: string): string {
  const isPlain = /^[!-~](?:[ -~]*[!-~])?$/.test(text) && !text.startsWith("=?base64?");
  return isPlain ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`;
}
