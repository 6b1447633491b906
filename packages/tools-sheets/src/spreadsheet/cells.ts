// What cells and sheets hold besides values.
import { z } from "zod";
import { formatRange } from "./a1.js";
import type { Area } from "./area.js";
import { isGrid } from "./layout.js";
import type { Spreadsheet } from "./spreadsheet.js";

export interface FoundCell<Data> {
  cell: string;
  title: string;
  row: number;
  column: number;
  data: Data;
}

export function cellAt(title: string, row: number, column: number): string {
  return formatRange(title, {
    startRowIndex: row,
    endRowIndex: row + 1,
    startColumnIndex: column,
    endColumnIndex: column + 1,
  });
}

/** The cells that have any of the fields in `shape`, in one range or on every grid. */
export async function readCells<Shape extends z.ZodObject>(
  book: Spreadsheet,
  range: string | undefined,
  shape: Shape,
): Promise<FoundCell<z.output<Shape>>[]> {
  const area = range === undefined ? undefined : await book.area(range);
  const ranges = area ? [area.a1] : await gridsUnlessAll(book);
  if (ranges?.length === 0) return [];
  const rowData = z.array(z.object({ values: z.array(z.looseObject({})).default([]) })).default([]);
  const sheet = z.object({
    properties: z.object({ title: z.string() }).optional(),
    data: z.array(z.object({ rowData })).default([]),
  });
  const fields = `sheets(properties.title,data.rowData.values(${Object.keys(shape.shape).join(",")}))`;
  const { sheets } = await book.get(fields, z.object({ sheets: z.array(sheet) }), ranges);

  const { rowIndex: top = 0, columnIndex: left = 0 } = area?.corner ?? {};
  return sheets.flatMap(({ properties, data }) => {
    const title = area?.sheet.title ?? properties?.title ?? "";
    return (data[0]?.rowData ?? []).flatMap(({ values }, down) =>
      values.flatMap((value, across) => {
        if (Object.keys(value).length === 0) return [];
        const [row, column] = [top + down, left + across];
        return { cell: cellAt(title, row, column), title, row, column, data: shape.parse(value) };
      }),
    );
  });
}

/** Undefined if every sheet is a grid, since hundreds of titles would make too long an address. */
async function gridsUnlessAll(book: Spreadsheet): Promise<string[] | undefined> {
  return (await book.layout()).sheets.every(isGrid) ? undefined : book.grids();
}

/** The things of one kind, such as `charts`, on every sheet. `index` counts within a sheet. */
export async function readParts<Part>(
  book: Spreadsheet,
  kind: string,
  part: z.ZodType<Part>,
): Promise<{ title: string; index: number; part: Part }[]> {
  const sheet = z.looseObject({ properties: z.object({ title: z.string() }) });
  const { sheets } = await book.get(
    `sheets(properties.title,${kind})`,
    z.object({ sheets: z.array(sheet) }),
  );
  return sheets.flatMap((holder) =>
    [holder[kind] ?? []]
      .flat()
      .map((found, index) => ({ title: holder.properties.title, index, part: part.parse(found) })),
  );
}

/** Gives every cell of the area these fields. One that `fields` names and `cell` lacks is cleared. */
export function fillCells(
  book: Spreadsheet,
  area: Area,
  cell: object,
  fields: string,
): Promise<object> {
  return book.change({ repeatCell: { range: area.grid, cell, fields } });
}

/** The same for one cell. */
export function setCell(
  book: Spreadsheet,
  area: Area,
  cell: object,
  fields: string,
): Promise<object> {
  return book.change({ updateCells: { range: area.grid, rows: [{ values: [cell] }], fields } });
}
