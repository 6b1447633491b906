import { ToolError } from "@mcp-sluice/internal/errors";
import {
  type JsonValue,
  parseJson,
  scanJson,
  type TextPosition,
  tryParse,
} from "@mcp-sluice/internal/json";
import { pace } from "@mcp-sluice/internal/process";
import { parseInPieces } from "../../core/large-json.js";
import { linesOf } from "../../core/lines.js";
import { remembering } from "../../core/recent.js";
import { markUnchanging } from "../../core/rows.js";
import { readInBrackets } from "./brackets.js";
import type { Reading } from "./reader.js";

// A log line such as "[INFO] ready" also starts with a bracket.
const STARTS_LIKE_JSON =
  /^\s*(?:\{|\[\s*(?:[[{"\]]|$|(?:-?\d[\d.eE+-]*|true|false|null)\s*(?:,|$)))/;

const LINES_BETWEEN_PAUSES = 256;

export const NON_FINITE_NOTE =
  "NaN was read as null, and Infinity as the largest number, as jq prints them.";

// Python writes these words where JSON has no number. A string is matched so that it is skipped.
const NON_FINITE = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|-?\b(?:NaN|Infinity)\b/g;

/** JSON that is the whole text, or that stands inside prose. */
export async function findJson(
  text: string,
  isNamed: boolean,
  parse = readJsonText,
): Promise<Reading> {
  const whole = isNamed || /^\s*[[{]/.test(text) ? await parse(text) : {};
  if (whole.value !== undefined && (isNamed || holdsOnlyContainers(whole))) return whole;
  const inside = await readInBrackets(text, parse);
  return inside.value === undefined ? { problem: whole.problem } : inside;
}

/** A log line such as `[1700000000] 42` is valid JSON too, but nobody meant it so. */
export function holdsOnlyContainers({ value, isSequence }: Reading): boolean {
  return !isSequence || !Array.isArray(value) || value.every((row) => typeof row === "object");
}

/** One JSON value. A recent large text is parsed only once. */
export const readJsonValue = /* @__PURE__ */ remembering(async (text) =>
  markUnchanging(await parseInPieces(text)),
);

/** One JSON value, or rows from one value a line, or from values written one after another. */
export function readJsonText(source: string): Promise<Reading> {
  return readWith(source, async (text) => {
    try {
      return { value: await readJsonValue(text), json: () => text };
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      return { ...(await readLines(text, false)), isSequence: true };
    }
  });
}

/** Rows, even if there is only one line. */
export async function readJsonLines(source: string): Promise<Reading> {
  const reading = await readWith(source, (text) => readLines(text, true));
  // Read again from the store, a single line would be one value and not one row.
  const isOneLine = Array.isArray(reading.value) && reading.value.length <= 1;
  return isOneLine ? { ...reading, source: undefined } : reading;
}

async function readWith(
  source: string,
  parse: (text: string) => Promise<Reading>,
): Promise<Reading> {
  const text = source.replace(/^\uFEFF/, "");
  try {
    const strict = await parse(text);
    if (!strict.problem || !/NaN|Infinity/.test(text)) return { ...strict, source };
    const lenient = await parse(text.replace(NON_FINITE, asJqPrintsIt));
    return lenient.value === undefined ? strict : { ...lenient, source, note: NON_FINITE_NOTE };
  } catch (error) {
    if (error instanceof ToolError) return { problem: error };
    throw error;
  }
}

function asJqPrintsIt(token: string): string {
  if (token.startsWith('"')) return token;
  return token.endsWith("NaN") ? "null" : token.replace("Infinity", String(Number.MAX_VALUE));
}

const readLines = /* @__PURE__ */ remembering(parseLines);

async function parseLines(text: string, asLines: boolean): Promise<Reading> {
  const rows: JsonValue[] = [];
  const lines = text.includes("\n") ? text : text.replaceAll("\r", "\n");
  const isFilled = (line: string): boolean => line.trim() !== "";
  for (const { text: line, number } of linesOf(lines)) {
    if (number % LINES_BETWEEN_PAUSES === 0) await pace();
    if (!isFilled(line)) continue;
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
    const position = inRow ? { line: number, column: inRow.column } : error;
    return asLines || wasMeantAsJson(text) ? { problem: broken(position) } : {};
  }
  return { value: rows, json: () => `[${lines.split("\n").filter(isFilled).join(",")}]` };
}

function wasMeantAsJson(text: string): boolean {
  const startsWithTag = /^\s*\[[^\]\n]*\]\s*\S/.test(text);
  const isBracketed = /^\s*\[/.test(text) && text.trimEnd().endsWith("]");
  return STARTS_LIKE_JSON.test(text) || (isBracketed && !startsWithTag);
}

function broken({ line, column }: TextPosition): ToolError {
  return new ToolError("INVALID_JSON", `The JSON is broken at line ${line}, column ${column}.`, {
    suggestion: "Mend it there, or read it as text, without a filter.",
  });
}
