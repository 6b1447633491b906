// CSV and TSV as people save them: any usual separator, a title above, and empty rows.
import { type GridLine, looksLikeHeader, rowsOfGrid } from "./grid.js";
import { type Reading, unreadable } from "./reader.js";

const SAMPLE_LENGTH = 64 * 1024;
const SAMPLE_RECORDS = 60;
const MAX_TITLE_LINES = 10;

interface CsvRecord extends GridLine {
  start: number;
  followsBlank: boolean;
  problem?: string;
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

type Parse = (text: string, separator: string) => CsvRecord[];

export async function readDelimited(
  text: string,
  isNamed: boolean,
  separators: string[],
): Promise<Reading> {
  const sample = text.slice(0, SAMPLE_LENGTH);
  const used = separators.filter((separator) => sample.includes(separator));
  if (used.length === 0 && !isNamed) return {};
  const parse = await loadParser();
  const layouts = used
    .flatMap(
      (separator) => layoutOf(parse(sample, separator).slice(0, SAMPLE_RECORDS), separator) ?? [],
    )
    .sort(
      (a, b) =>
        Number(b.isPlainlyTable) - Number(a.isPlainlyTable) ||
        b.fitting - a.fitting ||
        b.width - a.width,
    );
  const [layout] = layouts;
  if (!isNamed && !layout?.isPlainlyTable) return {};

  const { separator = separators[0] ?? ",", header = 0, width = 1 } = layout ?? {};
  const label = separator === "\t" ? "TSV" : "CSV";
  const records = parse(text, separator);
  const end = width > 1 ? endOfTable(records) : records.length;
  const grid = records.slice(header, end);
  const broken = grid.find(({ problem }) => problem);
  if (broken) return unreadable(label, broken.line, String(broken.problem));
  const outside: Reading["outside"] = [
    text.slice(0, grid[0]?.start),
    text.slice(records[end]?.start ?? text.length),
  ];
  return { ...rowsOfGrid(grid, label), outside };
}

async function loadParser(): Promise<Parse> {
  const { default: papa } = await import("papaparse");
  return (given, delimiter) => {
    // The parser takes one kind of line end, and files that were joined may have several.
    const newline = given.includes("\n") ? "\n" : "\r";
    const records: CsvRecord[] = [];
    let [start, line, followsBlank] = [0, 1, false];
    papa.parse<string[]>(given, {
      delimiter,
      newline,
      step({ data: cells, errors, meta }) {
        const written = given.slice(start, meta.cursor);
        if (!written.endsWith('"\r\n')) cells.push((cells.pop() ?? "").replace(/\r$/, ""));
        const isBlank = cells.every((cell) => cell.trim() === "");
        const problem =
          errors.length > 0 ? "a quoted cell is not closed where it should be" : undefined;
        if (!isBlank) records.push({ cells, line, start, followsBlank, problem });
        followsBlank = isBlank;
        line += written.split(newline).length - 1;
        start = meta.cursor;
      },
    });
    return records;
  };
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
function readsAsProse(grid: GridLine[], separator: string): boolean {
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
