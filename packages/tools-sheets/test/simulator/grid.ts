// A sheet's cells, and the rules for ranges and field masks that all of Google's requests share.
import { maskPaths } from "../support/field-mask.js";

/** What Google would answer with this status. */
export class Refusal extends Error {
  constructor(message, status = 400, reason = "badRequest") {
    super(message);
    Object.assign(this, { status, reason });
  }
}

export function demand(condition, ...refusal) {
  if (!condition) throw new Refusal(...refusal);
  return condition;
}

export function sheetIn(book, sheetId = 0) {
  const sheet = book.sheets.find(({ properties }) => properties.sheetId === sheetId);
  return demand(sheet, `No sheet has the id ${sheetId}.`);
}

export function gridIn(book, sheetId) {
  const sheet = sheetIn(book, sheetId);
  demand(sheet.properties.sheetType === "GRID", `Sheet ${sheetId} is no grid.`);
  return sheet;
}

/** A range is half open, and a missing end is the sheet's edge. */
export function edgesOf(sheet, range) {
  const { rowCount, columnCount } = sheet.properties.gridProperties;
  const { startRowIndex: top = 0, endRowIndex: bottom = rowCount } = range;
  const { startColumnIndex: left = 0, endColumnIndex: right = columnCount } = range;
  demand(bottom <= rowCount && right <= columnCount, "The range exceeds the grid's limits.");
  return { top, bottom, left, right };
}

export function cellAt(sheet, row, column) {
  sheet.cells[row] ??= [];
  sheet.cells[row][column] ??= {};
  return sheet.cells[row][column];
}

export function* cellsIn(book, range) {
  const sheet = gridIn(book, range.sheetId);
  const { top, bottom, left, right } = edgesOf(sheet, range);
  for (let row = top; row < bottom; row++) {
    for (let column = left; column < right; column++) {
      yield { cell: cellAt(sheet, row, column), row, column };
    }
  }
}

/** Only what the mask names changes, and what it names and the source lacks is cleared. */
export function update(target, source, fields) {
  demand(fields, "At least one field must be specified.");
  for (const path of maskPaths(fields)) {
    const value = path.reduce((inner, key) => inner?.[key], source);
    const holder = path.slice(0, -1).reduce((inner, key) => (inner[key] ??= {}), target);
    if (value === undefined) delete holder[path.at(-1)];
    else holder[path.at(-1)] = structuredClone(value);
  }
}

/** A value as Sheets sends it: without false, zero and empty fields, unless they are a cell's value. */
export function onTheWire(value) {
  if (Array.isArray(value)) return Array.from(value, (item) => onTheWire(item ?? {}));
  if (typeof value !== "object") return value;
  const entries = Object.entries(value)
    .map(([key, inner]) => [key, onTheWire(inner)])
    .filter(([key, inner]) => {
      if (typeof inner === "object") return Object.keys(inner).length > 0;
      return inner || (inner !== undefined && /^(?:number|bool)Value$/.test(key));
    });
  return Object.fromEntries(entries);
}
