import { ToolError } from "@mcp-sluice/internal/errors";
import {
  type JsonValue,
  parseJson,
  scanJson,
  type TextPosition,
  tryParse,
} from "@mcp-sluice/internal/json";
import type { Reading } from "./reader.js";

// A log line such as "[INFO] ready" also starts with a bracket.
const STARTS_LIKE_JSON =
  /^\s*(?:\{|\[\s*(?:[[{"\]]|$|(?:-?\d[\d.eE+-]*|true|false|null)\s*(?:,|$)))/;

/** One JSON value, or rows from one value a line, or from values written one after another. */
export function readJsonText(source: string): Reading {
  return readWith(source, (text) => {
    const value = tryParse(text, parseJson);
    return value === undefined ? parseLines(text, false) : { value, json: () => text };
  });
}

/** Rows, even if there is only one line. */
export function readJsonLines(source: string): Reading {
  const reading = readWith(source, (text) => parseLines(text, true));
  // Read again from the store, a single line would be one value and not one row.
  const isOneLine = Array.isArray(reading.value) && reading.value.length <= 1;
  return isOneLine ? { ...reading, source: undefined } : reading;
}

function readWith(source: string, parse: (text: string) => Reading): Reading {
  try {
    return { ...parse(source.replace(/^\uFEFF/, "")), source };
  } catch (error) {
    if (error instanceof ToolError) return { problem: error };
    throw error;
  }
}

function parseLines(text: string, asLines: boolean): Reading {
  const rows: JsonValue[] = [];
  const lines = text.split(/\r\n|[\r\n]/);
  for (const [index, line] of lines.entries()) {
    if (line.trim() === "") continue;
    const row = tryParse(line, parseJson);
    if (row !== undefined) {
      rows.push(row);
      continue;
    }
    const { ends, error } = scanJson(text);
    if (!error) {
      const values = ends.map((end, n) => parseJson(text.slice(ends[n - 1] ?? 0, end)));
      return { value: values.length === 1 ? values[0] : values };
    }
    // In JSONL, a scan of the whole notices a torn row only on the line after it.
    const inRow = rows.length > 0 || asLines ? scanJson(line).error : undefined;
    const position = inRow ? { line: index + 1, column: inRow.column } : error;
    return asLines || wasMeantAsJson(text) ? { problem: broken(position) } : {};
  }
  return { value: rows, json: () => `[${lines.filter((line) => line.trim() !== "").join(",")}]` };
}

function wasMeantAsJson(text: string): boolean {
  return STARTS_LIKE_JSON.test(text) || (/^\s*\[/.test(text) && text.trimEnd().endsWith("]"));
}

function broken({ line, column }: TextPosition): ToolError {
  return new ToolError("INVALID_JSON", `The JSON is broken at line ${line}, column ${column}.`, {
    suggestion: "Mend it there, or read it as text, without a filter.",
  });
}
