// Turns the cells of any kind of table into rows that are keyed by its header.
import { type JsonObject, jsonType, type JsonValue } from "@mcp-sluice/internal/json";
import { type Reading, unreadable } from "./reader.js";

const MAX_NAME_LENGTH = 60;
const MAX_NAME_WORDS = 6;
const CHECKED_ROWS = 50;

// A double holds any decimal of this many digits.
const EXACT_DIGITS = 15;

const BOOLEANS = new Map([
  ["true", true],
  ["false", false],
]);

export interface GridLine {
  cells: string[];
  line: number;
}

/** Whether these are the names of columns, and not a sentence, source code or a row of data. */
export function looksLikeHeader([header, ...rows]: Pick<GridLine, "cells">[]): boolean {
  const names = header?.cells.map((cell) => cell.trim()) ?? [];
  const [first = "", ...others] = names;
  const isName = (name: string): boolean =>
    name.length <= MAX_NAME_LENGTH &&
    name.split(/\s+/).length <= MAX_NAME_WORDS &&
    name.includes("(") === name.includes(")") &&
    !/[{};="`]|\w\(\)|^(?:\/[/*]|[-*<']|#\s*\w+\s)|[:!,]$|\w{4}\.$|\d:\d\d/.test(name);
  // In a log, the level or the date at the start of the first line comes again.
  const recurs = rows
    .slice(0, CHECKED_ROWS)
    .some(({ cells }) => cells[0]?.trim() === first && cells[1]?.trim() !== others[0]);
  const startsWithWord = first === "" || first === "#" || (/\p{L}/u.test(first) && !recurs);
  return startsWithWord && names.filter(Boolean).length >= 2 && names.every(isName);
}

/** Takes a table's lines one at a time, so that a large table is never held as lines too. */
export interface Grid {
  /** `lineOf` is called only for a line that is wrong, since counting lines can be slow. */
  add(cells: string[], lineOf: () => number): void;
  finish(): Reading;
}

export function startGrid(header: GridLine, label: string): Grid {
  const names = header.cells.map((cell) => cell.trim());
  const columns = names.map((): string[] => []);
  let repeats = 0;
  let problem: Reading | undefined;
  return {
    add(cells, lineOf) {
      if (cells.length !== names.length) {
        const counts = `it has ${cells.length} cells, and the header in line ${header.line} has ${names.length}`;
        problem ??= unreadable(label, lineOf(), counts);
      } else if (cells.every((cell, index) => cell.trim() === names[index])) {
        // Exports that were joined repeat their header.
        repeats++;
      } else {
        cells.forEach((cell, index) => columns[index]?.push(cell));
      }
    },
    finish() {
      const seen = new Set<string>();
      const twice = names.find((name) => name !== "" && seen.size === seen.add(name).size);
      if (twice) {
        problem ??= unreadable(
          label,
          header.line,
          `two columns are named ${JSON.stringify(twice)}`,
        );
      }
      if (problem) return problem;
      const { value, asText } = rowsOfColumns(names, columns);
      const notes = [
        names.some((name) => /^[-\d.:]+$|\d:\d\d/.test(name)) &&
          `Line ${header.line} was taken for the header, so it is not among the rows.`,
        repeats > 0 && `Lines that repeat the header were left out: ${repeats}.`,
        asText.length > 0 &&
          `These columns are text, since some cell is no plain number, so jq compares them as text: ${JSON.stringify(asText)}.`,
      ];
      return { value, note: notes.filter(Boolean).join(" ") || undefined };
    },
  };
}

/** Empties each column once it is typed, so that its cells can be freed. */
function rowsOfColumns(
  names: string[],
  untyped: string[][],
): { value: JsonObject[]; asText: string[] } {
  const length = untyped[0]?.length ?? 0;
  const columns = names.flatMap((name, index) => {
    const cells = untyped[index] ?? [];
    untyped[index] = [];
    if (name === "" && cells.every((cell) => cell === "")) return [];
    return [{ name: name || `column ${index + 1}`, values: typed(cells) }];
  });
  // A copy of one blank row is far quicker to make, and smaller, than an object built key by key.
  const blank: JsonObject = Object.fromEntries(columns.map(({ name }) => [name, null]));
  const value = Array.from({ length }, (_, index) => {
    const row = { ...blank };
    for (const { name, values } of columns) row[name] = values[index] ?? null;
    return row;
  });
  const asText = columns.filter(({ values }) => looksNumeric(values)).map(({ name }) => name);
  return { value, asText };
}

/** Mostly amounts, yet kept as text. Codes with a leading zero are not amounts. */
function looksNumeric(values: JsonValue[]): boolean {
  const sample = values.slice(0, CHECKED_ROWS).filter((value) => typeof value === "string");
  const amounts = sample.filter((cell) => /^-?\d+(?:,\d+)*(?:\.\d+)?$/.test(cell.trim()));
  return amounts.length > sample.length / 2 && !amounts.some((cell) => /^0\d/.test(cell));
}

/** A column is numbers or booleans only if no cell would lose anything. Its empty cells are null. */
function typed(cells: string[]): JsonValue[] {
  const values: JsonValue[] = [];
  const fractionLengths = new Set<number>();
  let [type, hasLastZero] = ["", false];
  for (const cell of cells) {
    const text = cell.trim();
    const value = text === "" ? null : (BOOLEANS.get(text) ?? exactNumber(text));
    if (value === undefined) return cells;
    values.push(value);
    if (value === null) continue;
    if ((type ||= jsonType(value)) !== jsonType(value)) return cells;
    const point = text.indexOf(".");
    if (point === -1) continue;
    fractionLengths.add(text.length - point);
    hasLastZero ||= text.endsWith("0") && text.length - point > 2;
  }
  // Zeros at the end are padding if every fraction is as long. Beside 1.9, 1.10 is a version.
  return type === "" || (hasLastZero && fractionLengths.size > 1) ? cells : values;
}

/** The number that a text spells, unless a digit of it, or a leading zero, would be lost. */
export function exactNumber(text: string): number | bigint | undefined {
  const number = Number(text);
  if (Math.abs(number) <= Number.MAX_SAFE_INTEGER && String(number) === text) return number;
  if (/^-?[1-9]\d*$/.test(text)) return BigInt(text);
  if (Number.isFinite(number) && String(number) === text) return number;
  const isDecimal = /^-?(?:0|[1-9]\d*)\.\d+$/.test(text);
  return isDecimal && text.replace(/^[-0.]+|\./g, "").length <= EXACT_DIGITS ? number : undefined;
}
