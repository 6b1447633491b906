import { ToolError } from "@mcp-sluice/internal/errors";
import {
  isContainer,
  type JsonValue,
  parseAsWritten,
  scanJson,
  type TextPosition,
  tryParse,
} from "@mcp-sluice/internal/json";
import { withLineFeeds } from "../lines.js";
import { readInBrackets } from "./brackets.js";
import type { Reading } from "./reader.js";

// A log line such as "[INFO] ready" also starts with a bracket.
const STARTS_LIKE_JSON =
  /^\s*(?:\{(?!\{)|\[\s*(?:[[{"\]]|$|(?:-?\d[\d.eE+-]*|true|false|null)\s*(?:,|$)))/;

export const NON_FINITE_NOTE =
  "NaN was read as null, and Infinity as the largest number, as jq prints them.";

// Python writes these words where JSON has no number. The other tokens show where strings are.
const NON_FINITE_OR_STRING_MARK = /\\.|["\n]|-?\b(?:NaN|Infinity)\b/g;

export function startsLikeJson(text: string): boolean {
  return /^\s*[[{]/.test(text);
}

/** JSON that is the whole text, or that stands inside prose. */
export function findJson(
  text: string,
  isNamed: boolean,
  parse: (text: string) => Reading,
): Reading {
  const whole = isNamed || startsLikeJson(text) ? parse(text) : {};
  if (whole.value !== undefined && (isNamed || holdsOnlyContainers(whole))) return whole;
  const inside = readInBrackets(text, parse);
  return inside.value === undefined ? { problem: whole.problem } : inside;
}

/** A log line such as `[1700000000] 42` is valid JSON too, but nobody meant it so. */
export function holdsOnlyContainers({ value, isSequence }: Reading): boolean {
  return (
    !isSequence || !Array.isArray(value) || value.every((row) => row === null || isContainer(row))
  );
}

/** One JSON value, or rows from one value a line, or from values written one after another. */
export function readJsonText(source: string): Reading {
  return readWith(source, (text) => {
    try {
      return { value: parseAsWritten(text), json: () => text };
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      return { ...readLines(text, false), isSequence: true };
    }
  });
}

/** Rows, even if there is only one line. */
export function readJsonLines(source: string): Reading {
  return readWith(source, (text) => readLines(text, true));
}

function readWith(source: string, parse: (text: string) => Reading): Reading {
  const text = source.replace(/^\uFEFF/, "");
  try {
    const strict = parse(text);
    if (!strict.problem || !/NaN|Infinity/.test(text)) return strict;
    const lenient = parse(withFiniteNumbers(text));
    return lenient.value === undefined ? strict : { ...lenient, note: NON_FINITE_NOTE };
  } catch (error) {
    if (error instanceof ToolError) return { problem: error };
    throw error;
  }
}

function withFiniteNumbers(text: string): string {
  let isInString = false;
  return text.replace(NON_FINITE_OR_STRING_MARK, (token) => {
    if (token === '"' || token === "\n") isInString = token === '"' && !isInString;
    if (isInString) return token;
    return token.endsWith("NaN") ? "null" : token.replace("Infinity", String(Number.MAX_VALUE));
  });
}

function readLines(text: string, asLines: boolean): Reading {
  const rows: JsonValue[] = [];
  const lines = withLineFeeds(text);
  const isFilled = (line: string): boolean => line.trim() !== "";
  for (let [start, number] = [0, 1]; start < lines.length; number++) {
    const feed = lines.indexOf("\n", start);
    const line = lines.slice(start, feed === -1 ? undefined : feed);
    start += line.length + 1;
    if (!isFilled(line)) continue;
    const row = tryParse(line, parseAsWritten);
    if (row !== undefined) {
      rows.push(row);
      continue;
    }
    const { ends, error } = scanJson(text);
    if (!error) {
      const values = ends.map((end, n) => parseAsWritten(text.slice(ends[n - 1] ?? 0, end)));
      return { value: values.length === 1 ? values[0] : values };
    }
    if (!asLines && ends.length > 0 && isProse(text.slice(ends.at(-1)))) return {};
    // In JSONL, a scan of the whole notices a torn row only on the line after it.
    const inRow = rows.length > 0 || asLines ? scanJson(line).error : undefined;
    const position = inRow ? { line: number, column: inRow.column } : error;
    return asLines || wasMeantAsJson(text) ? { problem: broken(position) } : {};
  }
  return { value: rows, json: () => `[${lines.split("\n").filter(isFilled).join(",")}]` };
}

/** Some servers send a block of JSON about a document, and then the document. */
function isProse(rest: string): boolean {
  return /^[ \r]*\n\s*[\p{L}#]/u.test(rest) && !/^(?:\{"|\[[{"\d])/m.test(rest);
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
