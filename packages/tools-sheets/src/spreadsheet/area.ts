// A range whose sheet has been found, in the forms that Google's requests take.
import { invalid } from "../errors.js";
import { type Bounds, columnIndex, columnName, formatRange } from "./a1.js";

export interface SheetSize {
  id: number;
  title: string;
  type: string;
  rows: number;
  columns: number;
}

export interface Area {
  sheet: SheetSize;
  a1: string;
  /** Open ends stay open here, so that a rule or a filter grows with its sheet. */
  grid: Bounds & { sheetId: number };
  /** Its first cell. */
  corner: { sheetId: number; rowIndex: number; columnIndex: number };
  /** Its size, with open ends closed at the sheet's edge. */
  height: number;
  width: number;
}

export interface Lines {
  sheetId: number;
  dimension: "ROWS" | "COLUMNS";
  startIndex: number;
  endIndex: number;
}

export function areaOf(sheet: SheetSize, bounds: Bounds): Area {
  const {
    startRowIndex = 0,
    startColumnIndex = 0,
    endRowIndex = sheet.rows,
    endColumnIndex = sheet.columns,
  } = bounds;
  return {
    sheet,
    a1: formatRange(sheet.title, bounds),
    grid: { ...bounds, sheetId: sheet.id },
    corner: { sheetId: sheet.id, rowIndex: startRowIndex, columnIndex: startColumnIndex },
    height: Math.max(0, endRowIndex - startRowIndex),
    width: Math.max(0, endColumnIndex - startColumnIndex),
  };
}

/** How many of the sheet's cells lie in the area. */
export function cellsIn({ sheet, corner, height, width }: Area): number {
  const rows = Math.min(height, sheet.rows - corner.rowIndex);
  const columns = Math.min(width, sheet.columns - corner.columnIndex);
  return Math.max(0, rows) * Math.max(0, columns);
}

export function contains({ corner, height, width }: Area, cell: Area["corner"]): boolean {
  const [down, across] = [cell.rowIndex - corner.rowIndex, cell.columnIndex - corner.columnIndex];
  const isWithin = down >= 0 && down < height && across >= 0 && across < width;
  return cell.sheetId === corner.sheetId && isWithin;
}

export function oneCell(area: Area): Area {
  if (area.height === 1 && area.width === 1) return area;
  throw invalid(`${area.a1} is more than one cell.`, "Give one cell, such as Sheet1!F2.");
}

export function columnsOf({ sheet, corner, width }: Area): Lines {
  return {
    sheetId: sheet.id,
    dimension: "COLUMNS",
    startIndex: corner.columnIndex,
    endIndex: corner.columnIndex + width,
  };
}

/** Whole rows or whole columns. The range's form says which, so one action serves both. */
export function linesOf(area: Area): Lines {
  const {
    sheetId,
    startRowIndex = 0,
    startColumnIndex = 0,
    endRowIndex,
    endColumnIndex,
  } = area.grid;
  if (endRowIndex !== undefined && endColumnIndex === undefined && startColumnIndex === 0) {
    return { sheetId, dimension: "ROWS", startIndex: startRowIndex, endIndex: endRowIndex };
  }
  if (endColumnIndex !== undefined && endRowIndex === undefined && startRowIndex === 0) {
    return columnsOf(area);
  }
  throw invalid(
    `${area.a1} is neither whole rows nor whole columns.`,
    "Write rows as Sheet1!2:5 or Sheet1!2:2, and columns as Sheet1!B:D.",
  );
}

/** The sheet's index of a column that must lie in the area. */
export function columnIn(area: Area, letters: string): number {
  const { startIndex, endIndex } = columnsOf(area);
  const index = /^[A-Z]{1,3}$/i.test(letters) ? columnIndex(letters) : -1;
  if (index >= startIndex && index < endIndex) return index;
  throw invalid(
    `${JSON.stringify(letters)} is not a column of ${area.a1}.`,
    `Give a letter from ${columnName(startIndex)} to ${columnName(Math.max(startIndex, endIndex - 1))}.`,
  );
}
