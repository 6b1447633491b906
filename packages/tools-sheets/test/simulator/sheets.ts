// The routes of the Sheets API. Formulas and pivot tables are stored, and never worked out.
import { formatRange, parseQualified } from "../../src/spreadsheet/a1.js";
import { addSheet, CHANGES } from "./changes.js";
import { demand, edgesOf, gridIn, onTheWire, sheetIn } from "./grid.js";

const bookOf = (state, id) => demand(state.books[id], "Requested entity was not found.", 404);

function resolve(book, range) {
  const { title, bounds } = parseQualified(range);
  const found = book.sheets.find(({ properties }) => properties.title === title);
  const { sheetId } = demand(found, `Unable to parse range: ${range}`).properties;
  return { sheet: gridIn(book, sheetId), bounds };
}

function rowsIn(sheet, bounds) {
  const { top, bottom, left, right } = edgesOf(sheet, bounds);
  return Array.from(sheet.cells.slice(top, bottom), (row = []) =>
    Array.from(row.slice(left, right), (cell = {}) => withComputed(cell)),
  );
}

function withComputed(cell) {
  const { formulaValue, ...literal } = cell.userEnteredValue ?? {};
  const effectiveValue = formulaValue ? cell.effectiveValue : literal;
  const shown = effectiveValue?.stringValue ?? effectiveValue?.numberValue;
  const hyperlink = cell.hyperlink ?? cell.userEnteredFormat?.textFormat?.link?.uri;
  return { ...cell, effectiveValue, formattedValue: shown?.toString(), hyperlink };
}

const withoutEmptyEnd = (list) =>
  list.slice(0, list.findLastIndex((item) => item.length !== 0) + 1);

function valueRange(book, range, { valueRenderOption = "FORMATTED_VALUE" }) {
  const { sheet, bounds } = resolve(book, range);
  const { top, bottom, left, right } = edgesOf(sheet, bounds);
  const rows = rowsIn(sheet, bounds).map((cells) =>
    cells.map(({ effectiveValue, formattedValue = "" }) =>
      valueRenderOption === "FORMATTED_VALUE"
        ? formattedValue
        : (effectiveValue?.numberValue ?? formattedValue),
    ),
  );
  return {
    range: formatRange(sheet.properties.title, {
      startRowIndex: top,
      endRowIndex: bottom,
      startColumnIndex: left,
      endColumnIndex: right,
    }),
    values: withoutEmptyEnd(rows.map(withoutEmptyEnd)),
  };
}

function spreadsheet(book, { ranges, fields }) {
  const asked = ranges
    ? [ranges].flat().map((range) => resolve(book, range))
    : book.sheets.map((sheet) => ({ sheet, bounds: {} }));
  const sheets = asked.map(({ sheet, bounds }) => {
    const { cells: _cells, lines: _lines, ...shown } = sheet;
    const { sheetType } = sheet.properties;
    if (!fields.includes("data.") || sheetType === "OBJECT") return shown;
    demand(sheetType === "GRID", "BigQuery needs a scope.", 403, "ACCESS_TOKEN_SCOPE_INSUFFICIENT");
    return { ...shown, data: [{ rowData: rowsIn(sheet, bounds).map((values) => ({ values })) }] };
  });
  return onTheWire({ ...book, sheets });
}

export const SHEETS_ROUTES = {
  "GET /v4/spreadsheets/(\\w+)": (state, { query }, id) => spreadsheet(bookOf(state, id), query),

  "GET /v4/spreadsheets/(\\w+)/values/(.+)": (state, { query }, id, range) =>
    valueRange(bookOf(state, id), range, query),

  "GET /v4/spreadsheets/(\\w+)/values:batchGet": (state, { query }, id) => ({
    valueRanges: [query.ranges].flat().map((range) => valueRange(bookOf(state, id), range, query)),
  }),

  // The changes are made to a copy, since a batch is applied whole or not at all.
  "POST /v4/spreadsheets/(\\w+):batchUpdate"(state, { body }, id) {
    const book = structuredClone(bookOf(state, id));
    const replies = structuredClone(body.requests).map((request) => {
      const [[kind, change]] = Object.entries(request);
      const apply = demand(CHANGES[kind], `${kind} is not simulated.`);
      return { [kind]: apply(book, change, state.newId) };
    });
    state.books[id] = book;
    return onTheWire({ spreadsheetId: id, replies });
  },

  "POST /v4/spreadsheets/(\\w+)/sheets/(\\d+):copyTo"(state, { body }, id, sheetId) {
    const source = sheetIn(bookOf(state, id), Number(sheetId));
    const title = `Copy of ${source.properties.title}`;
    const target = bookOf(state, body.destinationSpreadsheetId);
    return onTheWire(addSheet(target, source, { sheetId: state.newId(), title }));
  },
};
