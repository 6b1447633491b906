import { isJsonObject, type JsonObject, type JsonValue } from "@mcp-sluice/internal/json";
import { codeBlock, escapeMarkdown } from "@mcp-sluice/internal/text";
import { isResultRow, resultSections } from "./result-sections.js";
import { asRows, isObjectList, plainText, toGrid } from "./rows.js";

const BLOCK_MARKER = /^(\s*\d*)([#>+=.)-])/;

/** Rows as a table; an object as a list of its fields, then a table for each list of rows. */
export function formatMarkdown(value: JsonValue): string {
  // Code cannot be read in a table's cell.
  const isWrapped = isJsonObject(value) && Object.keys(value).length === 1;
  const rows = isWrapped && Array.isArray(value.results) ? value.results : asRows(value);
  if (rows.length > 0 && rows.every(isResultRow)) return resultSections(rows);
  if (Array.isArray(value)) return value.length > 0 ? table(value) : "(no rows)";
  if (isJsonObject(value)) return sections(value);
  return typeof value === "string" ? codeBlock(value) : plainText(value);
}

function table(rows: JsonValue[]): string {
  const { header, cells } = toGrid(rows);
  const line = (values: (JsonValue | undefined)[]): string =>
    `| ${values.map((value) => (value === undefined ? "" : inline(value))).join(" | ")} |`;
  return [line(header), `|${"---|".repeat(header.length)}`, ...cells.map(line)].join("\n");
}

function sections(object: JsonObject): string {
  const fields: string[] = [];
  const tables: string[] = [];
  for (const [key, value] of Object.entries(object)) {
    const label = escapeMarkdown(key).replace(BLOCK_MARKER, "$1\\$2");
    if (isObjectList(value)) tables.push(`## ${label}\n\n${table(value)}`);
    else fields.push(`- ${label}: ${inline(value)}`);
  }
  return [fields.join("\n"), ...tables].filter(Boolean).join("\n\n") || "(no fields)";
}

function inline(value: JsonValue): string {
  return escapeMarkdown(plainText(value));
}
