// CSV and TSV as people save them: any usual separator, a title above, and empty rows.
import { typeColumn } from "@mcp-sluice/internal/cells";
import { onFirstUse } from "../../contract/library.js";
import { linesOf } from "../lines.js";
import { type Grid, startGrid } from "./grid.js";
import { looksLikeHeader } from "./header.js";
import { type Reading, unreadable } from "./reader.js";

const SAMPLE_LENGTH = 64 * 1024;
const SAMPLE_RECORDS = 60;
const MAX_TITLE_LINES = 10;
// Searching a longer record once for each of its cells would take too long.
const MAX_CHECKED_RECORD = 10_000;

const library = /* @__PURE__ */ onFirstUse(() => import("papaparse"));

interface CsvRecord {
  cells: string[];
  start: number;
  followsBlank: boolean;
  isBroken: boolean;
  /** A space follows its first separator. */
  isSpaced: boolean;
}

interface Layout {
  separator: string;
  width: number;
  /** The header's place among the records. */
  header: number;
  /** How many records of the sample have the header's width. */
  fitting: number;
  isPlainlyTable: boolean;
}

export function readDelimited(text: string, isNamed: boolean, separators: string[]): Reading {
  const sample = text.slice(0, SAMPLE_LENGTH);
  if (separators.includes(",") && isOneColumn(sample, isNamed)) {
    return readRecords(text, { separator: "\t", header: 0, width: 1 }, "CSV");
  }
  const used = separators.filter((separator) => sample.includes(separator));
  if (used.length === 0 && !isNamed) return {};
  const layouts = used
    .flatMap((separator) => layoutOf(firstRecords(sample, separator), separator) ?? [])
    .sort(
      (a, b) =>
        Number(b.isPlainlyTable) - Number(a.isPlainlyTable) ||
        b.fitting - a.fitting ||
        b.width - a.width,
    );
  const [layout] = layouts;
  if (!isNamed && !layout?.isPlainlyTable) return {};

  return readRecords(text, layout ?? { separator: separators[0] ?? ",", header: 0, width: 1 });
}

/** A name above numbers, dates or booleans. A comma among them is part of a cell, as in `1,5`. */
function isOneColumn(sample: string, isNamed: boolean): boolean {
  const lines = sample.trim().split(/[\r\n]+/, SAMPLE_RECORDS + 1);
  // A title may stand above one number, and a quoted word above numbers is JSON too.
  if (!isNamed && (lines.length < 3 || lines[0]?.startsWith('"'))) return false;
  const [name = "", ...cells] = lines.map((line) => line.replace(/^"(.*)"$/, "$1"));
  if (!/^\p{L}[\p{L}\d _()%$]{0,40}$/u.test(name)) return false;
  return typeColumn(cells.slice(0, SAMPLE_RECORDS - 1)).type !== "text";
}

function readRecords(
  text: string,
  { separator, header, width }: Pick<Layout, "separator" | "header" | "width">,
  label = separator === "\t" ? "TSV" : "CSV",
): Reading {
  const lineOf = ({ start }: CsvRecord): number =>
    text.slice(0, start).split(newlineOf(text)).length;
  let [titlesLeft, start] = [header, 0];
  let grid: Grid | undefined;
  let broken: CsvRecord | undefined;
  // Prose may follow a table after a blank line. It is a damaged row if more of the table follows.
  let prose: CsvRecord | undefined;
  const add = (record: CsvRecord): void => {
    if (record.isBroken) broken ??= record;
    if (grid) return grid.add(record.cells, () => lineOf(record));
    grid = startGrid({ cells: record.cells, line: lineOf(record) }, label, separator);
    start = record.start;
  };

  forEachRecord(text, separator, (record) => {
    if (titlesLeft-- > 0) return;
    if (width > 1 && record.cells.length === 1 && (prose || record.followsBlank)) {
      prose ??= record;
      return;
    }
    if (prose) add(prose);
    prose = undefined;
    add(record);
  });
  if (broken) {
    return unreadable(label, lineOf(broken), "a quoted cell is not closed where it should be");
  }
  const outside: Reading["outside"] = [
    text.slice(0, start),
    text.slice(prose?.start ?? text.length),
  ];
  return { ...grid?.finish(), outside };
}

/** The parser takes one kind of line end, and files that were joined may have several. */
function newlineOf(text: string): "\n" | "\r" {
  return text.includes("\n") ? "\n" : "\r";
}

/** Visits the records that are not blank. */
function forEachRecord(text: string, separator: string, visit: (record: CsvRecord) => void): void {
  let [start, followsBlank] = [0, false];
  const isByLines = separator === "\t" && text.indexOf('"') > 0 && hasEvenLines(text);
  library().default.parse<string[]>(text, {
    // The parser sees a quote only at the very start of a cell.
    delimiter: isAlwaysSpaced(text, separator) ? `${separator} ` : separator,
    newline: newlineOf(text),
    quoteChar: isByLines ? "\0" : '"',
    // Its fast mode would split the whole text into lines first.
    fastMode: false,
    step({ data: cells, errors, meta }) {
      cells.forEach((cell, index) => {
        const bare = cell.trim();
        if (isByLines) cells[index] = unquoted(bare);
        else if (bare !== cell && !isQuotedIn(text.slice(start, meta.cursor), cell)) {
          cells[index] = bare;
        }
      });
      const isBlank = cells.every((cell) => cell.trim() === "");
      if (!isBlank) {
        visit({
          cells,
          start,
          followsBlank,
          isBroken: errors.length > 0,
          isSpaced: text.startsWith(`${cells[0]}${separator} `, start),
        });
      }
      followsBlank = isBlank;
      start = meta.cursor;
    },
  });
}

/** Most programs write TSV without quoting, so a quote in a table of whole lines opens nothing. */
function hasEvenLines(text: string): boolean {
  let width = 0;
  for (const { text: line } of linesOf(text)) {
    if (line === "") continue;
    const { length } = line.split("\t");
    if (length === 1 ? width > 0 : length !== (width ||= length)) return false;
  }
  return text.includes("\n");
}

function isAlwaysSpaced(text: string, separator: string): boolean {
  if (separator !== "," && separator !== ";") return false;
  const bare = text.slice(0, SAMPLE_LENGTH).replace(/"[^"]*"?/g, "x");
  return bare.includes(`${separator} `) && !new RegExp(`${separator}[^ ]`).test(bare);
}

function unquoted(cell: string): string {
  const inner = cell.slice(1, -1);
  const isQuoted =
    cell.length > 1 && cell === `"${inner}"` && !inner.replaceAll('""', "").includes('"');
  return isQuoted ? inner.replaceAll('""', '"') : cell;
}

/** Space round a cell is padding, unless it stands inside quotes. */
function isQuotedIn(record: string, cell: string): boolean {
  return record.length > MAX_CHECKED_RECORD || record.includes(`"${cell.replaceAll('"', '""')}"`);
}

function firstRecords(sample: string, separator: string): CsvRecord[] {
  const records: CsvRecord[] = [];
  forEachRecord(sample, separator, (record) => {
    if (records.length < SAMPLE_RECORDS) records.push(record);
  });
  return records;
}

function layoutOf(records: CsvRecord[], separator: string): Layout | undefined {
  const widths = records.map(({ cells }) => cells.length);
  const countOf = (width: number): number => widths.filter((each) => each === width).length;
  const [usual] = widths.filter((width) => width > 1).sort((a, b) => countOf(b) - countOf(a));
  if (usual === undefined) return undefined;

  const isNames = (record: CsvRecord | undefined): boolean =>
    record?.cells.length === usual && looksLikeHeader([record]) && !record.cells.some(isNumber);
  const hasNumber = (index: number): boolean => records[index]?.cells.some(isNumber) ?? false;
  const isTitle = ({ cells }: CsvRecord, index: number): boolean => {
    // A spreadsheet pads a title with empty cells. One word right above numbers is the header.
    if (cells.slice(1).every((cell) => cell === "")) {
      const isAboveRow = hasNumber(index + 1) && /^\w+$/.test(cells[0] ?? "");
      return cells.length !== usual || !isAboveRow;
    }
    if (cells.length === usual) return false;
    const later = records.slice(index + 1, MAX_TITLE_LINES);
    return later.some(
      (record, place) => isNames(record) && (record.followsBlank || hasNumber(index + place + 2)),
    );
  };
  const header = records.findIndex((record, index) => !isTitle(record, index));
  const grid = records.slice(header, endOfTable(records));
  const width = grid[0]?.cells.length ?? 0;
  if (header === -1 || header > MAX_TITLE_LINES) return undefined;

  const fitting = grid.filter(({ cells }) => cells.length === width).length;
  const isPlainlyTable =
    fitting >= 2 &&
    fitting >= grid.length * (2 / 3) &&
    (looksLikeHeader(grid) || isAllData(grid, width)) &&
    !readsAsProse(grid, separator);
  return { separator, width, header, fitting, isPlainlyTable };
}

/** Short cells in even rows with a column of numbers are a table, whatever its first line says. */
function isAllData(grid: CsvRecord[], width: number): boolean {
  const isShort = (cell: string): boolean =>
    /^[^{}[\];=]{0,60}$/.test(cell) && !/\d:\d|\w\(/.test(cell);
  const isEven = ({ cells, isSpaced }: CsvRecord): boolean =>
    cells.length === width && cells.at(-1) !== "" && !isSpaced && cells.every(isShort);
  // This is how `cat -n` prints a file.
  const isNumbered =
    width === 2 &&
    grid.every(({ cells }, place) => Number(cells[0]) - place === Number(grid[0]?.cells[0]));
  return grid.every(isEven) && !isNumbered && hasColumnOfNumbers(grid.slice(1));
}

function hasColumnOfNumbers(rows: CsvRecord[]): boolean {
  const places = [...(rows[0]?.cells.keys() ?? [])];
  const columnAt = (place: number): string[] => rows.map(({ cells }) => cells[place] ?? "x");
  return places.some(
    (place) => columnAt(place).every(isNumber) || typeColumn(columnAt(place)).type !== "text",
  );
}

/** Prose puts a space after each comma, as in "on May 3, 2025", and source code ends its lines with one. */
function readsAsProse(grid: CsvRecord[], separator: string): boolean {
  const isDated =
    grid[0]?.isSpaced && grid[0].cells.some(isNumber) && grid[0].cells[0]?.includes(" ");
  if (!isDated && hasColumnOfNumbers(grid.slice(1))) return false;
  const isSpaced =
    separator !== "\t" && grid.every(({ cells, isSpaced }) => isSpaced || cells.at(-1) === "");
  return isSpaced || grid.length < 3;
}

/** Prose may follow a table after a blank line. */
function endOfTable(records: CsvRecord[]): number {
  const lastRow = records.findLastIndex(({ cells }) => cells.length > 1);
  return records[lastRow + 1]?.followsBlank ? lastRow + 1 : records.length;
}

function isNumber(cell: string): boolean {
  return /^\s*-?\d[\d.,]*\s*$/.test(cell);
}
