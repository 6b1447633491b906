import { searchHint } from "@mcp-sluice/internal/mcp";
import { defineTool, type Tool } from "@mcp-sluice/kit";
import { z } from "zod";
import { type Actions, TOOL_DEFAULTS } from "../actions.js";
import { invalid, notFound } from "../errors.js";
import { range, text } from "../fields.js";
import { type Area, contains, oneCell } from "../spreadsheet/area.js";
import { readCells, setCell } from "../spreadsheet/cells.js";
import { tableIn } from "../spreadsheet/header.js";
import { describeRange } from "../spreadsheet/layout.js";
import { nothingToChange } from "../spreadsheet/patch.js";
import {
  buildPivot,
  describePivot,
  type PivotTable,
  pivotFields,
  pivotTable,
} from "../spreadsheet/pivot-table.js";
import type { Spreadsheet } from "../spreadsheet/spreadsheet.js";

const anchor = text.describe("The table's top left cell, in A1");
const withPivot = z.object({ pivotTable });
const anyContent = z.object({
  pivotTable: z.unknown().optional(),
  effectiveValue: z.unknown().optional(),
});

async function findPivot(
  book: Spreadsheet,
  cell: string,
): Promise<{ area: Area; table: PivotTable }> {
  const area = oneCell(await book.area(cell));
  const [found] = await readCells(book, area.a1, withPivot);
  if (found) return { area, table: found.data.pivotTable };
  throw notFound(`No pivot table starts at ${area.a1}.`, "Take an anchor from list.");
}

function placePivot(
  book: Spreadsheet,
  area: Area,
  source: Area,
  table: PivotTable,
): Promise<object> {
  if (contains(source, area.corner)) {
    throw invalid(
      `${area.a1} lies inside the source ${source.a1}, so the table would depend on itself.`,
      "Give a narrower source, or an anchor on another sheet.",
    );
  }
  return setCell(book, area, { pivotTable: table }, "pivotTable");
}

export const pivotTool = ({ read, write, destroy }: Actions): Tool =>
  defineTool({
    ...TOOL_DEFAULTS,
    name: "sheets_pivot",
    title: "Pivot tables",
    meta: searchHint("spreadsheet group"),
    description: "Create, change and delete pivot tables. Read their results with sheets_values.",
    actions: {
      list: read({}, async (_input, book) => {
        const [layout, cells] = await Promise.all([
          book.layout(),
          readCells(book, undefined, withPivot),
        ]);
        return cells.map(({ cell, data }) => ({
          anchor: cell,
          ...describePivot(layout, data.pivotTable),
        }));
      }),

      get: read({ anchor }, async (input, book) => {
        const { area, table } = await findPivot(book, input.anchor);
        return { anchor: area.a1, ...describePivot(await book.layout(), table), spec: table };
      }),

      create: write({ anchor, source: range, ...pivotFields }, async (input, book) => {
        const source = await tableIn(book, await book.area(input.source));
        const area = oneCell(await book.area(input.anchor, source.sheet.id));
        const table = buildPivot(source, input);
        if ((await readCells(book, area.a1, anyContent)).length > 0) {
          throw invalid(`${area.a1} is not empty.`, "Choose an empty cell, or use update.");
        }
        await placePivot(book, area, source, table);
        return { anchor: area.a1 };
      }),

      update: write(
        { anchor, source: range.optional(), ...pivotFields, values: pivotFields.values.optional() },
        async (input, book) => {
          if (!(input.source || input.rows || input.columns || input.values)) {
            throw nothingToChange();
          }
          const { area, table } = await findPivot(book, input.anchor);
          if (!table.source) {
            throw invalid("This pivot table reads a data source.", "Change it in Google Sheets.");
          }
          const given = await book.area(
            input.source ?? describeRange(await book.layout(), table.source),
            table.source.sheetId,
          );
          const source = input.source ? await tableIn(book, given) : given;
          return placePivot(book, area, source, buildPivot(source, input, table));
        },
      ),

      // The table lives in its first cell, so clearing that leaves the rest of the sheet alone.
      delete: destroy({ anchor }, async (input, book) => {
        const { area } = await findPivot(book, input.anchor);
        return setCell(book, area, {}, "pivotTable");
      }),
    },
  });
