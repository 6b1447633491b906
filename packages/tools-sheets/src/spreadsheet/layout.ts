// A spreadsheet's sheets and named ranges: what it takes to turn a caller's range into Google's.
import { z } from "zod";
import { invalid, notFound } from "../errors.js";
import { type Bounds, formatRange, parseBounds, parseQualified } from "./a1.js";
import { type Area, areaOf, type SheetSize } from "./area.js";

export const LAYOUT_FIELDS = "properties(title,locale,timeZone),sheets.properties,namedRanges";

// Google leaves out a field whose value is zero or false.
const zero = z.number().default(0);
const bound = z.number().optional();

export const gridRange = z.object({
  sheetId: zero,
  startRowIndex: bound,
  endRowIndex: bound,
  startColumnIndex: bound,
  endColumnIndex: bound,
});

export const sheetProperties = z
  .object({
    sheetId: zero,
    title: z.string(),
    index: zero,
    sheetType: z.string().toLowerCase().default("grid"),
    hidden: z.boolean().default(false),
    gridProperties: z
      .object({ rowCount: zero, columnCount: zero, frozenRowCount: zero, frozenColumnCount: zero })
      .prefault({}),
  })
  .transform(({ sheetId, title, sheetType, index, hidden, gridProperties: grid }) => ({
    id: sheetId,
    title,
    index,
    rows: grid.rowCount,
    columns: grid.columnCount,
    frozen_rows: grid.frozenRowCount,
    frozen_columns: grid.frozenColumnCount,
    hidden,
    type: sheetType,
  }));

export const layoutReply = z.object({
  properties: z.object({
    title: z.string(),
    locale: z.string().optional(),
    timeZone: z.string().optional(),
  }),
  sheets: z.array(z.object({ properties: sheetProperties }).transform((sheet) => sheet.properties)),
  namedRanges: z
    .array(z.object({ namedRangeId: z.string(), name: z.string(), range: gridRange.prefault({}) }))
    .default([]),
});

export type GridRange = z.output<typeof gridRange>;
export type Sheet = z.output<typeof sheetProperties>;
export type Layout = z.output<typeof layoutReply>;

/** By title or id. With neither, the first visible sheet, and a grid if there is one. */
export function findSheet({ sheets }: Layout, name: string | number | undefined): Sheet {
  const visible = sheets.filter((sheet) => !sheet.hidden);
  const found =
    name === undefined ? (visible.find(isGrid) ?? visible[0]) : sheetCalled(sheets, name);
  if (found) return found;
  throw notFound(`There is no sheet ${JSON.stringify(name)}.`, `The sheets are ${titles(sheets)}.`);
}

export function isGrid({ type }: SheetSize): boolean {
  return type === "grid";
}

/** Refuses a sheet that has no cells of its own. */
export function requireGrid(sheet: SheetSize): void {
  if (isGrid(sheet)) return;
  const name = formatRange(sheet.title, {});
  throw sheet.type === "data_source"
    ? invalid(
        `${name} only previews a data source, such as BigQuery, and is not a grid of cells.`,
        "Ask the user to extract its data to an ordinary sheet in Google Sheets, and use that one.",
      )
    : invalid(
        `${name} holds a chart or an image, and is not a grid of cells.`,
        "Name another sheet. sheets_charts list shows where a chart's data is.",
      );
}

export function findNamedRange(
  { namedRanges }: Layout,
  name: string,
): Layout["namedRanges"][number] | undefined {
  return namedRanges.find((named) => named.name.toLowerCase() === name.toLowerCase());
}

/** Finds a range. Cells that name no sheet lie on the sheet `home`. */
export function locate(layout: Layout, range: string | undefined, home: number | undefined): Area {
  const onHome = (bounds: Bounds): Area => areaOf(findSheet(layout, home), bounds);
  if (range === undefined) return onHome({});
  const text = range.trim();
  const sheet = titled(layout.sheets, range) ?? titled(layout.sheets, text);
  const named = findNamedRange(layout, text);
  const bounds = parseBounds(text);

  // A guess here could clear a whole sheet in place of one cell.
  if (sheet && (named || bounds)) {
    throw invalid(
      `${JSON.stringify(text)} is both a sheet and a range.`,
      `Write ${formatRange(sheet.title, {})} for the sheet, or give the cells with their sheet, as in Sheet1!A1.`,
    );
  }
  if (sheet) return areaOf(sheet, {});
  if (named) return areaOf(findSheet(layout, named.range.sheetId), named.range);
  if (bounds) return onHome(bounds);

  const qualified = parseQualified(text);
  if (!qualified && text.includes("!")) {
    throw invalid(
      `${JSON.stringify(range)} is not a range.`,
      "Write it like Sheet1!B2:D9, 'My data'!B2:D, Sheet1!B:D or Sheet1!2:9. Give a named range alone.",
    );
  }
  const owner = qualified && titled(layout.sheets, qualified.title);
  if (qualified && owner) return areaOf(owner, qualified.bounds);
  const names = layout.namedRanges.map(({ name }) => name).join(", ") || "none";
  throw notFound(
    `There is no ${qualified ? "sheet" : "sheet or range"} ${JSON.stringify(qualified?.title ?? range)}.`,
    `The sheets are ${titles(layout.sheets)}. Named ranges: ${names}.`,
  );
}

/** One of Google's ranges, in A1. A named range can outlive its sheet. */
export function describeRange({ sheets }: Layout, range: GridRange): string {
  const sheet = sheets.find(({ id }) => id === range.sheetId);
  return sheet ? formatRange(sheet.title, range) : "#REF!";
}

function sheetCalled(sheets: Sheet[], name: string | number): Sheet | undefined {
  const byTitle = titled(sheets, name);
  const byId = sheets.find(({ id }) => String(id) === String(name));
  // A guess here could delete the wrong sheet.
  if (byTitle && byId && byTitle !== byId) {
    throw invalid(
      `${name} is the title of one sheet and the id of another.`,
      `Write ${titles([byTitle])} for the first or ${titles([byId])} for the second, with the single quotes.`,
    );
  }
  return byTitle ?? byId ?? sheets.find((sheet) => titles([sheet]) === name);
}

function titled(sheets: Sheet[], name: string | number): Sheet | undefined {
  if (typeof name === "number") return undefined;
  return (
    sheets.find(({ title }) => title === name) ??
    sheets.find(({ title }) => title.toLowerCase() === name.toLowerCase())
  );
}

function titles(sheets: Sheet[]): string {
  return sheets.map(({ title }) => formatRange(title, {})).join(", ");
}
