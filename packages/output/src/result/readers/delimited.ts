// CSV and TSV as people save them: any usual separator, a title above, and empty rows.
import { onFirstUse } from "../../contract/library.js";
import { type Grid, looksLikeHeader, startGrid } from "./grid.js";
import { type Reading, unreadable } from "./reader.js";

const SAMPLE_LENGTH = 64 * 1024;
const SAMPLE_RECORDS = 60;
const MAX_TITLE_LINES = 10;

const library = /* @__PURE__ */ onFirstUse(() => import("papaparse"));

interface CsvRecord {
  cells: string[];
  start: number;
  followsBlank: boolean;
  isBroken: boolean;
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

function readRecords(
  text: string,
  { separator, header, width }: Pick<Layout, "separator" | "header" | "width">,
): Reading {
  const label = separator === "\t" ? "TSV" : "CSV";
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
    grid = startGrid({ cells: record.cells, line: lineOf(record) }, label);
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
function forEachRecord(text: string, delimiter: string, visit: (record: CsvRecord) => void): void {
  let [start, followsBlank] = [0, false];
  library().default.parse<string[]>(text, {
    delimiter,
    newline: newlineOf(text),
    // Its fast mode would split the whole text into lines first.
    fastMode: false,
    step({ data: cells, errors, meta }) {
      const last = cells.at(-1) ?? "";
      if (last.endsWith("\r") && !text.endsWith('"\r\n', meta.cursor)) {
        cells[cells.length - 1] = last.slice(0, -1);
      }
      const isBlank = cells.every((cell) => cell.trim() === "");
      if (!isBlank) visit({ cells, start, followsBlank, isBroken: errors.length > 0 });
      followsBlank = isBlank;
      start = meta.cursor;
    },
  });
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

  // A title has one cell, which a spreadsheet pads with empty ones, or a blank line below it.
  const isTitle = ({ cells }: CsvRecord, index: number): boolean =>
    cells.slice(1).every((cell) => cell.trim() === "") ||
    (cells.length !== usual &&
      records
        .slice(index + 1, MAX_TITLE_LINES)
        .some(
          (later) =>
            later.followsBlank &&
            later.cells.length === usual &&
            looksLikeHeader([later]) &&
            !later.cells.some(isNumber),
        ));
  const header = records.findIndex((record, index) => !isTitle(record, index));
  const grid = records.slice(header, endOfTable(records));
  const width = grid[0]?.cells.length ?? 0;
  if (header === -1 || header > MAX_TITLE_LINES) return undefined;

  const fitting = grid.filter(({ cells }) => cells.length === width).length;
  const isPlainlyTable =
    fitting >= 2 &&
    fitting >= grid.length * (2 / 3) &&
    looksLikeHeader(grid) &&
    !readsAsProse(grid, separator);
  return { separator, width, header, fitting, isPlainlyTable };
}

/** Prose puts a space after each comma, and source code ends its lines with one. */
function readsAsProse(grid: CsvRecord[], separator: string): boolean {
  const rows = grid.slice(1).map(({ cells }) => cells);
  const hasNumbers = grid[0]?.cells.some((_, column) =>
    rows.every((cells) => isNumber(cells[column] ?? "")),
  );
  if (hasNumbers) return false;
  const isSpaced =
    separator !== "\t" && grid.every(({ cells }) => /^(?: |$)/.test(cells.at(-1) ?? ""));
  return isSpaced || rows.length < 2;
}

/** Prose may follow a table after a blank line. */
function endOfTable(records: CsvRecord[]): number {
  const lastRow = records.findLastIndex(({ cells }) => cells.length > 1);
  return records[lastRow + 1]?.followsBlank ? lastRow + 1 : records.length;
}

function isNumber(cell: string): boolean {
  return /^\s*-?\d[\d.,]*\s*$/.test(cell);
}
