import type { JsonValue } from "@mcp-sluice/internal/json";
import { asRows, plainText, toGrid } from "./rows.js";

const ESCAPES: Record<string, string> = { "\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r" };

// A spreadsheet would run such a cell as a formula, or read on past its tab to a closing quote.
const ACTIVE_START = /^ *[=+\-@"]/;
const NUMERAL = /^[+-]?\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i;

export function formatTsv(value: JsonValue): string {
  const rows = asRows(value);
  if (rows.length === 0) return "";
  const { header, cells } = toGrid(rows);
  return [header, ...cells].map((line) => line.map(tsvCell).join("\t")).join("\n");
}

function tsvCell(value: JsonValue | undefined): string {
  if (value === undefined) return "";
  const text = plainText(value).replace(/[\\\t\n\r]/g, (found) => ESCAPES[found] ?? found);
  return ACTIVE_START.test(text) && !NUMERAL.test(text) ? `\\${text}` : text;
}
