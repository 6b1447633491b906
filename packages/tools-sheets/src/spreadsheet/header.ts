// People put a title or empty rows above a table's header. That can only be guessed at, so every
// action keeps to the first row, as it was asked to, and a note says what it saw.
import { type Bounds, formatRange, parseQualified } from "./a1.js";
import type { Area } from "./area.js";
import type { Spreadsheet } from "./spreadsheet.js";
import { type Block, type Cell, orNull, readBlock } from "./values.js";

const ROWS_LOOKED_AT = 50;

export function noteLowerHeader(book: Spreadsheet, block: Block): void {
  const row = lowerHeader(block);
  if (row === undefined) return;
  const range = fromRow(block.title, parseQualified(block.range)?.bounds ?? {}, row);
  book.note(
    `Row ${block.top + 1} was taken as the header, but looks like a title or is empty. If the header is row ${row + 1}, use the range ${range}.`,
  );
}

export async function noteSortedHeader(book: Spreadsheet, area: Area): Promise<void> {
  const { sheet, corner, height, width } = area;
  const top = corner.rowIndex;
  const bounds = { ...area.grid, startRowIndex: top, endColumnIndex: corner.columnIndex + width };
  const endRowIndex = top + Math.min(height, ROWS_LOOKED_AT);
  const row = lowerHeader(
    await readBlock(book, formatRange(sheet.title, { ...bounds, endRowIndex })),
  );
  if (row === undefined) return;
  book.note(
    `Only row ${top + 1} stays in place, but it looks like a title or is empty. This sort takes row ${row + 1} as data. ` +
      `If that is the header, it belongs above the sorted rows, and the range to use is ${fromRow(sheet.title, bounds, row)}.`,
  );
}

/**
 * The sheet's index of a row that makes a likelier header than the first. Each row above it fills at
 * most half as many cells as is usual, and it holds only headings or follows an empty row.
 */
function lowerHeader({ values, top }: Block): number | undefined {
  const rows = values
    .slice(0, ROWS_LOOKED_AT)
    .map((row) => row.filter((cell) => orNull(cell) !== null));
  const widths = rows.flatMap(({ length }) => length || []).sort((a, b) => a - b);
  const usual = widths[Math.floor(widths.length / 2)] ?? 0;
  const first = rows.findIndex(({ length }) => length > usual / 2);
  if (first < 1) return undefined;
  return rows[first]?.every(isHeading) || rows[first - 1]?.length === 0 ? top + first : undefined;
}

/** Text, or a year. */
function isHeading(cell: Cell): boolean {
  return typeof cell === "string" || /^(?:19|20)\d\d$/.test(String(cell));
}

function fromRow(title: string, bounds: Bounds, startRowIndex: number): string {
  return formatRange(title, { ...bounds, startRowIndex });
}
