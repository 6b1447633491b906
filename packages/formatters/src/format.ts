import { ToolError } from "@mcp-sluice/internal/errors";
import { type JsonValue, stringifyJson, toJsonValue } from "@mcp-sluice/internal/json";
import { formatAuto } from "./auto.js";
import { formatMarkdown } from "./markdown.js";
import { asRows, plainText } from "./rows.js";
import { formatToon } from "./toon.js";
import { formatTsv } from "./tsv.js";

export const FORMATS = ["auto", "toon", "markdown", "json", "jsonl", "tsv", "text"] as const;

export type Format = (typeof FORMATS)[number];

const ENCODERS: Record<Format, (value: JsonValue) => string> = {
  auto: formatAuto,
  toon: formatToon,
  markdown: formatMarkdown,
  json: stringifyJson,
  jsonl: (value) => asRows(value).map(stringifyJson).join("\n"),
  tsv: formatTsv,
  text: (value) => asRows(value).map(plainText).join("\n"),
};

/**
 * Encodes any value that `JSON.stringify` takes, and bigints, in the named format.
 *
 * @example
 * ```ts
 * import { format } from "@mcp-sluice/formatters";
 *
 * const rows = [{ id: 1, city: "Lima" }, { id: 2, city: "Oslo" }];
 * format(rows, "tsv"); // => "id\tcity\n1\tLima\n2\tOslo"
 * format(rows, "toon"); // => "[2]{id,city}:\n  1,Lima\n  2,Oslo"
 * ```
 */
export function format(value: unknown, name: Format = "auto"): string {
  if (!FORMATS.includes(name)) {
    throw new ToolError("VALIDATION_ERROR", `There is no format named ${JSON.stringify(name)}.`, {
      suggestion: `Use one of: ${FORMATS.join(", ")}.`,
    });
  }
  return ENCODERS[name](toJsonValue(value));
}
