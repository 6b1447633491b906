import { type Fields, fieldsOf, stringifyJson, toJsonValue } from "@mcp-sluice/internal/json";
import { cutToCharacters } from "@mcp-sluice/internal/text";
import { type Finding, finding } from "./finding.js";
import { lintSchema } from "./lint-schema.js";

export const MAX_SCHEMA_BYTES = 5000;
const MAX_TOOLS = 128;
const MAX_DESCRIPTION_BYTES = 2048;
const VALID_NAME = /^[\w-]{1,64}$/;
const MAX_COMFORTABLE_NAME = 48;

/**
 * What in a tools/list result breaks a known client. An empty list means that nothing does.
 *
 * @example
 * ```ts
 * import { lintTools } from "@mcp-sluice/schemas";
 *
 * const inputSchema = { type: "object", properties: { tags: { type: "array" } } };
 * lintTools([{ name: "tag", inputSchema }])[0]?.rule; // => "array-without-items"
 * ```
 */
export function lintTools(
  tools: readonly unknown[],
  {
    strayLines = [],
  }: { /** What else the server printed to stdout. */ strayLines?: readonly string[] } = {},
): Finding[] {
  const findings: Finding[] = [];
  if (strayLines[0] !== undefined) {
    const first = JSON.stringify(cutToCharacters(strayLines[0], 100));
    findings.push(
      finding(
        "stdout-noise",
        `Lines on stdout that are not JSON-RPC: ${strayLines.length}. The first is ${first}.`,
      ),
    );
  }
  if (tools.length > MAX_TOOLS) {
    findings.push(finding("too-many-tools", `There are ${tools.length} tools.`));
  }

  const names = new Set<string>();
  for (const tool of tools.map(fieldsOf)) {
    const name = typeof tool.name === "string" ? tool.name : "";
    for (const found of [...lintName(name, names), ...lintTool(tool)]) {
      findings.push({ ...found, tool: name });
    }
    names.add(name);
  }
  return findings;
}

function* lintName(name: string, earlier: Set<string>): Generator<Finding> {
  if (earlier.has(name)) yield finding("invalid-name", "Another tool has this name.", "name");
  else if (!VALID_NAME.test(name)) {
    const problem =
      name.length > 64 ? `has ${name.length} characters` : "is empty, or has other characters";
    yield finding("invalid-name", `The name ${problem}.`, "name");
  } else if (name.length > MAX_COMFORTABLE_NAME) {
    yield finding("long-name", `The name has ${name.length} characters.`, "name");
  }
}

function* lintTool({ description, inputSchema, outputSchema }: Fields): Generator<Finding> {
  const descriptionBytes = typeof description === "string" ? Buffer.byteLength(description) : 0;
  if (descriptionBytes > MAX_DESCRIPTION_BYTES) {
    yield finding(
      "long-description",
      `The description has ${descriptionBytes} bytes.`,
      "description",
    );
  }
  const dialect = fieldsOf(outputSchema).$schema;
  if (typeof dialect === "string" && /draft-0\d/.test(dialect)) {
    yield finding("draft-07-output", `It declares ${dialect}.`, "outputSchema.$schema");
  }

  const input = fieldsOf(inputSchema);
  if (input.type !== "object") {
    yield finding("invalid-schema", "It is not a schema of an object.", "inputSchema");
  } else if (saysNothing(input)) {
    yield finding("empty-schema", "It has no properties.", "inputSchema");
  }
  const bytes = Buffer.byteLength(stringifyJson(toJsonValue(input)));
  if (bytes > MAX_SCHEMA_BYTES) {
    yield finding("large-schema", `It has ${bytes} bytes.`, "inputSchema");
  }
  yield* lintSchema(input, "inputSchema");
}

function saysNothing(schema: Fields): boolean {
  const describesOtherwise = ["additionalProperties", "oneOf", "anyOf", "allOf", "$ref"].some(
    (key) => key in schema,
  );
  return Object.keys(fieldsOf(schema.properties)).length === 0 && !describesOtherwise;
}
