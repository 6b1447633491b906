// From revision 2026-07-28, parts of a request are repeated as headers for gateways to route by.
import { DATA_KEYWORDS, type Fields, fieldsOf, isRecord } from "@mcp-sluice/internal/json";
import { revisionOf, toolsOf } from "@mcp-sluice/internal/mcp";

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

const ANNOTATION = "x-mcp-header";
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_TYPES: unknown[] = ["string", "integer", "boolean"];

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
  const { properties, [ANNOTATION]: header } = fieldsOf(schema);
  const isScalar =
    typeof value === "string" || typeof value === "number" || typeof value === "boolean";
  if (typeof header === "string" && HEADER_NAME.test(header) && isScalar) {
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

/** The protocol has a client leave out each tool whose headers cannot be sent as it declares them. */
export function withoutUnroutableTools(
  reply: Fields,
  request: Fields,
  log: (line: string) => void,
): Fields {
  if (request.method !== "tools/list" || !revisionOf(request) || !isRecord(reply.result)) {
    return reply;
  }
  const tools = toolsOf(reply.result).filter(({ name, inputSchema }) => {
    const [fault] = annotationFaults(inputSchema, "root", new Set());
    if (fault) log(`sluice: the tool ${JSON.stringify(name)} is left out: ${ANNOTATION} ${fault}.`);
    return !fault;
  });
  return { ...reply, result: { ...reply.result, tools } };
}

function* annotationFaults(
  schema: unknown,
  place: "root" | "field" | "elsewhere",
  taken: Set<string>,
): Generator<string> {
  if (typeof schema !== "object" || schema === null) return;
  const { [ANNOTATION]: header, type, properties } = fieldsOf(schema);
  if (header !== undefined) {
    const name = typeof header === "string" ? header.toLowerCase() : "";
    if (place !== "field") yield "may stand only on a field that `properties` alone lead to";
    if (!HEADER_NAME.test(name)) yield `${JSON.stringify(header)} is no header name`;
    if (!HEADER_TYPES.includes(type)) yield "needs a string, an integer or a boolean";
    if (taken.has(name)) yield `${JSON.stringify(header)} is used twice`;
    taken.add(name);
  }
  for (const field of Object.values(fieldsOf(properties))) {
    yield* annotationFaults(field, place === "elsewhere" ? place : "field", taken);
  }
  for (const [keyword, inner] of Object.entries(schema)) {
    if (keyword === "properties" || DATA_KEYWORDS.has(keyword)) continue;
    yield* annotationFaults(inner, "elsewhere", taken);
  }
}
