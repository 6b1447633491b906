// People put a title or empty rows above a table's header. Whatever needs the header starts at the
// real one, and a note says so.
import { formatRange } from "./a1.js";
import { type Area, areaOf } from "./area.js";
import { isGrid } from "./layout.js";
import type { Spreadsheet } from "./spreadsheet.js";
import { type Block, type Cell, orNull, readBlock } from "./values.js";

const ROWS_LOOKED_AT = 50;

/** The block from its header on. */
export function fromHeader(book: Spreadsheet, block: Block): Block {
  const top = lowerHeader(block);
  if (top === undefined) return block;
  book.note(
    `Row ${top + 1} of ${block.title} was taken as the header. The rows above it look like a title or are empty, and were left out.`,
  );
  return { ...block, top, values: block.values.slice(top - block.top) };
}

/** The area from its header on, which takes a look at its first rows. */
export async function tableIn(book: Spreadsheet, area: Area): Promise<Area> {
  const { sheet, corner, grid, height, width } = area;
  if (!isGrid(sheet) || height < 2) return area;
  const start = formatRange(sheet.title, {
    startRowIndex: corner.rowIndex,
    endRowIndex: corner.rowIndex + Math.min(height, ROWS_LOOKED_AT),
    startColumnIndex: corner.columnIndex,
    endColumnIndex: corner.columnIndex + width,
  });
  const block = await readBlock(book, start);
  const { top } = fromHeader(book, block);
  return top === block.top ? area : areaOf(sheet, { ...grid, startRowIndex: top });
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
