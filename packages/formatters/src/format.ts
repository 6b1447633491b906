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

/** Encodes any value that `JSON.stringify` takes, and bigints, in the named format. */
export function format(value: unknown, name: Format = "auto"): string {
  if (!FORMATS.includes(name)) {
    throw new ToolError("VALIDATION_ERROR", `There is no format named ${JSON.stringify(name)}.`, {
      suggestion: `Use one of: ${FORMATS.join(", ")}.`,
    });
  }
  return ENCODERS[name](toJsonValue(value));
}
