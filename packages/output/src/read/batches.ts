// Parses a large text of rows a piece at a time. Rows that are dropped soon after they are parsed
// never reach the garbage collector's old space, which halves the time.
import { randomUUID } from "node:crypto";
import {
  isJsonObject,
  type JsonObject,
  type JsonValue,
  parseJson,
} from "@mcp-sluice/internal/json";
import { pace } from "@mcp-sluice/internal/process";
import type { IncompleteRows, RowsView } from "../core/content.js";
import { endOfPiece } from "../core/large-json.js";
import { areExactIn, isExact, uncheckedRows } from "./unchecked.js";

const BATCH_LENGTH = 128 * 1024;
const FIRST_KEY = /^\s*\{\s*"[^"\\]*"/;

const PLACE = Symbol("place");

/** A few fields of a row, and the row's place among all rows. */
type Stub = JsonObject & { [PLACE]: number };

interface Batch {
  /** As `JSON.parse` gives them, so a long integer may have been rounded. */
  unchecked: unknown[];
  /** Parses the same rows again, with care. */
  exact: () => JsonValue[];
}

/** The rows of a JSON array or of JSONL, if the text starts as one of those does. */
export function rowsInText(text: string, isJsonl: boolean): IncompleteRows | undefined {
  // A text of one line is one value, not one row.
  const isLines = isJsonl || (text.startsWith("{") && text.trimEnd().includes("\n"));
  if (isLines) return rowsIn(() => lineBatches(text));
  const [before] = /^[ \t\r\n]*\[/.exec(text) ?? [];
  return before ? rowsIn(() => arrayBatches(text, before.length, [])) : undefined;
}

/** The rows under these keys of a JSON object, if the last key seems to lead to an array. */
export function rowsUnder(text: string, keys: string[]): IncompleteRows | undefined {
  if (!/^[ \t\r\n]*\{/.test(text)) return undefined;
  const key = JSON.stringify(keys.at(-1));
  const at = text.indexOf(key);
  const [gap] = (at !== -1 && /^\s*:\s*\[/.exec(text.slice(at + key.length))) || [];
  return gap ? rowsIn(() => arrayBatches(text, at + key.length + gap.length, keys)) : undefined;
}

function rowsIn(parse: () => Iterable<Batch>): IncompleteRows {
  return {
    withFields: async (keys) => (keys.includes("__proto__") ? undefined : stubsOf(parse(), keys)),
    *batches() {
      for (const batch of parse()) {
        yield { rows: uncheckedRows(batch.unchecked), whole: () => exactRows(batch) };
      }
    },
  };
}

/** Keeps only the named fields of each row, and parses a batch again if one of its rows is wanted. */
async function stubsOf(batches: Iterable<Batch>, keys: string[]): Promise<RowsView> {
  const rows: JsonValue[] = [];
  const parsers: { start: number; end: number; exact: Batch["exact"] }[] = [];
  for (const batch of batches) {
    const start = rows.length;
    for (const row of areExactIn(batch.unchecked, keys) ? batch.unchecked : exactRows(batch)) {
      rows.push(isJsonObject(row) ? stubOf(row, keys, rows.length) : row);
    }
    parsers.push({ start, end: rows.length, exact: batch.exact });
    await pace();
  }

  async function complete(stubs: JsonValue[]): Promise<JsonValue[]> {
    const places = stubs.filter(isStub).map((stub) => stub[PLACE]);
    const isWanted = new Uint8Array(rows.length);
    for (const place of places) isWanted[place] = 1;
    const whole = new Map<number, JsonValue>();
    for (const { start, end, exact } of parsers) {
      if (!isWanted.subarray(start, end).includes(1)) continue;
      exact().forEach((row, index) => {
        if (isWanted[start + index]) whole.set(start + index, row);
      });
      await pace();
    }
    return places.map((place) => whole.get(place) ?? null);
  }
  return { rows, isIncomplete: isStub, complete };
}

function stubOf(row: JsonObject, keys: string[], place: number): Stub {
  const stub: Stub = { [PLACE]: place };
  for (const key of keys) if (Object.hasOwn(row, key)) stub[key] = row[key] ?? null;
  return stub;
}

function isStub(value: JsonValue): value is Stub {
  return isJsonObject(value) && PLACE in value;
}

function exactRows({ unchecked, exact }: Batch): JsonValue[] {
  return isExact(unchecked) ? unchecked : exact();
}

/** The rows of JSONL. Throws a `SyntaxError` at a line that is no value. */
function* lineBatches(text: string): Generator<Batch> {
  for (let start = 0; start < text.length; ) {
    const feed = text.indexOf("\n", start + BATCH_LENGTH);
    const piece = text.slice(start, feed === -1 ? undefined : feed);
    yield {
      unchecked: linesOf(piece).map((line) => JSON.parse(line)),
      exact: () => linesOf(piece).map(parseJson),
    };
    start += piece.length + 1;
  }
}

/**
 * The rows of the array whose first row is at `first`. Throws a `SyntaxError`, perhaps after the
 * last batch, unless the text is JSON in which `keys` lead to that array.
 */
function* arrayBatches(text: string, first: number, keys: string[]): Generator<Batch> {
  // The marker includes the row's indent, which tells a row from the objects inside one.
  let marker = FIRST_KEY.exec(text.slice(first))?.[0];
  let start = first;
  while (start === first || text[start - 1] === ",") {
    // Guess where a row ends by searching for the text with which the first row starts. A wrong
    // guess makes JSON.parse throw. From then on, each cut is found by counting brackets.
    const guess = marker ? guessedCut(text, marker, start) : undefined;
    const cut = guess ?? endOfPiece(text, start, { wholeMembers: true }).index;
    const piece = text.slice(start, cut);
    let unchecked: unknown[];
    try {
      unchecked = rowsOf(JSON.parse(`[${piece}]`));
    } catch (error) {
      if (guess === undefined) throw error;
      marker = undefined;
      continue;
    }
    yield { unchecked, exact: () => rowsOf(parseJson(`[${piece}]`)) };
    start = cut + 1;
  }
  // An array that is a small part of the text saves nothing, and the rest may deserve a note.
  if (text[start - 1] !== "]" || start - first < text.length / 2) throw notAnArray();

  // With a unique string in the array's place, the rest is quick to parse and shows where it stood.
  const tag = randomUUID();
  const found = keys.reduce<JsonValue | undefined>(
    (value, key) => (isJsonObject(value) ? value[key] : undefined),
    parseJson(`${text.slice(0, first - 1)}"${tag}"${text.slice(start)}`),
  );
  if (found !== tag) throw notAnArray();
}

function linesOf(piece: string): string[] {
  return piece.split("\n").filter((line) => line.trim() !== "");
}

function rowsOf(rows: JsonValue): JsonValue[] {
  // An empty piece stands after a trailing comma.
  if (!Array.isArray(rows) || rows.length === 0) throw notAnArray();
  return rows;
}

function guessedCut(text: string, marker: string, start: number): number | undefined {
  const from = start + BATCH_LENGTH;
  const window = text.slice(from, from + BATCH_LENGTH);
  const at = window.indexOf(`,${marker}`);
  const spaced = at === -1 ? window.indexOf(`, ${marker}`) : at;
  return spaced === -1 ? undefined : from + spaced;
}

function notAnArray(): SyntaxError {
  return new SyntaxError("The text is not one array of rows.");
}
