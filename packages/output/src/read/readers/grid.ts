// Turns the cells of any kind of table into rows that are keyed by its header.
import type { JsonValue } from "@mcp-sluice/internal/json";
import { type Reading, unreadable } from "./reader.js";

const MAX_NAME_LENGTH = 60;
const MAX_NAME_WORDS = 6;
const CHECKED_ROWS = 50;

// A double holds any decimal of this many digits.
const EXACT_DIGITS = 15;

export interface GridLine {
  cells: string[];
  line: number;
}

/** Whether these are the names of columns, and not a sentence, source code or a row of data. */
export function looksLikeHeader([header, ...rows]: GridLine[]): boolean {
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

export function rowsOfGrid([header, ...lines]: GridLine[], label: string): Reading {
  if (!header) return {};
  const names = header.cells.map((cell) => cell.trim());
  const ragged = lines.find(({ cells }) => cells.length !== names.length);
  if (ragged) {
    const counts = `it has ${ragged.cells.length} cells, and the header in line ${header.line} has ${names.length}`;
    return unreadable(label, ragged.line, counts);
  }
  const repeated = names.find((name, index) => name !== "" && names.indexOf(name) !== index);
  if (repeated) {
    return unreadable(label, header.line, `two columns are named ${JSON.stringify(repeated)}`);
  }

  // Exports that were joined repeat their header.
  const rows = lines.filter(({ cells }) =>
    cells.some((cell, index) => cell.trim() !== names[index]),
  );
  const columns = names.flatMap((name, index) => {
    const cells = rows.map((row) => row.cells[index] ?? "");
    if (name === "" && cells.every((cell) => cell === "")) return [];
    return [{ name: name || `column ${index + 1}`, values: typed(cells) }];
  });
  const value = rows.map((_, row) =>
    Object.fromEntries(columns.map(({ name, values }) => [name, values[row] ?? null])),
  );
  const left = lines.length - rows.length;
  const asText = columns.filter(({ values }) => looksNumeric(values)).map(({ name }) => name);
  const notes = [
    names.some((name) => /^[-\d.:]+$|\d:\d\d/.test(name)) &&
      `Line ${header.line} was taken for the header, so it is not among the rows.`,
    left > 0 && `Lines that repeat the header were left out: ${left}.`,
    asText.length > 0 &&
      `These columns are text, since some cell is no plain number, so jq compares them as text: ${JSON.stringify(asText)}.`,
  ];
  return { value, note: notes.filter(Boolean).join(" ") || undefined };
}

/** Mostly amounts, yet kept as text. Codes with a leading zero are not amounts. */
function looksNumeric(values: JsonValue[]): boolean {
  const sample = values.slice(0, CHECKED_ROWS).filter((value) => typeof value === "string");
  const amounts = sample.filter((cell) => /^-?\d+(?:,\d+)*(?:\.\d+)?$/.test(cell.trim()));
  return amounts.length > sample.length / 2 && !amounts.some((cell) => /^0\d/.test(cell));
}

/** A column is numbers or booleans only if no cell would lose anything. Its empty cells are null. */
function typed(cells: string[]): JsonValue[] {
  const trimmed = cells.map((cell) => cell.trim());
  const filled = trimmed.filter((cell) => cell !== "");
  if (filled.length === 0) return cells;
  if (filled.every((cell) => cell === "true" || cell === "false")) {
    return trimmed.map((cell) => (cell === "" ? null : cell === "true"));
  }
  if (!filled.every((cell) => exactNumber(cell) !== undefined)) return cells;
  // Zeros at the end are padding if every fraction is as long. Beside 1.9, 1.10 is a version.
  const lengths = new Set(filled.flatMap((cell) => cell.split(".")[1]?.length ?? []));
  if (lengths.size > 1 && filled.some((cell) => /\.\d+0$/.test(cell))) return cells;
  return trimmed.map((cell) => exactNumber(cell) ?? null);
}

/** The number that a text spells, unless a digit of it, or a leading zero, would be lost. */
export function exactNumber(text: string): number | bigint | undefined {
  const number = Number(text);
  if (/^(?:0|-?[1-9]\d*)$/.test(text)) return Number.isSafeInteger(number) ? number : BigInt(text);
  if (Number.isFinite(number) && String(number) === text) return number;
  const isDecimal = /^-?(?:0|[1-9]\d*)\.\d+$/.test(text);
  return isDecimal && text.replace(/^[-0.]+|\./g, "").length <= EXACT_DIGITS ? number : undefined;
}
