import { searchHint } from "@mcp-sluice/internal/mcp";
import { defineTool, type Tool } from "@mcp-sluice/kit";
import { z } from "zod";
import { type Actions, TOOL_DEFAULTS } from "../actions.js";
import { invalid } from "../errors.js";
import { count, index, label, sheet, text } from "../fields.js";
import { columnIndex } from "../spreadsheet/a1.js";
import { cellsIn, type Lines, linesOf } from "../spreadsheet/area.js";
import { patch } from "../spreadsheet/patch.js";
import type { Spreadsheet } from "../spreadsheet/spreadsheet.js";

const range = text.describe("Like Sheet1!2:5 or Sheet1!B:D");

async function lines(book: Spreadsheet, range: string): Promise<Lines> {
  return linesOf(await book.area(range));
}

async function setLines(
  book: Spreadsheet,
  range: string,
  values: Record<string, unknown>,
): Promise<object> {
  const { update, fields } = patch(values);
  return book.change({
    updateDimensionProperties: { range: await lines(book, range), properties: update, fields },
  });
}

function indexOf(line: string, { dimension }: Lines): number {
  if (dimension === "ROWS" && /^[1-9]\d{0,7}$/.test(line)) return Number(line) - 1;
  if (dimension === "COLUMNS" && /^[A-Z]{1,3}$/i.test(line)) return columnIndex(line);
  throw invalid(
    `${JSON.stringify(line)} is no place for ${dimension.toLowerCase()}.`,
    "Give a row's number for rows, and a column's letter for columns.",
  );
}

export const dimensionsTool = ({ write, destroy }: Actions): Tool =>
  defineTool({
    ...TOOL_DEFAULTS,
    name: "sheets_dimensions",
    title: "Rows and columns",
    meta: searchHint("spreadsheet resize"),
    description: "Insert, delete, move, size, hide, group and freeze rows or columns.",
    actions: {
      insert: write({ range }, async (input, book) => {
        const area = await book.area(input.range);
        const added = linesOf(area);
        // New lines take their format from the next one, and at the sheet's end there is none.
        const isAtEnd =
          added.startIndex === (added.dimension === "ROWS" ? area.sheet.rows : area.sheet.columns);
        return book.change({ insertDimension: { range: added, inheritFromBefore: isAtEnd } });
      }),

      append: write(
        { sheet, dimension: z.enum(["rows", "columns"]), count },
        async (input, book) => {
          return book.change({
            appendDimension: {
              sheetId: (await book.grid(input.sheet)).id,
              dimension: input.dimension.toUpperCase(),
              length: input.count,
            },
          });
        },
      ),

      delete: destroy({ range }, async (input, book) => {
        const area = await book.area(input.range);
        const deleted = linesOf(area);
        book.checkCells(cellsIn(area));
        return book.change({ deleteDimension: { range: deleted } });
      }),

      move: write(
        { range, before: label.describe("Row number or column letter") },
        async (input, book) => {
          const source = await lines(book, input.range);
          return book.change({
            moveDimension: { source, destinationIndex: indexOf(input.before, source) },
          });
        },
      ),

      resize: write({ range, pixels: count }, (input, book) =>
        setLines(book, input.range, { pixelSize: input.pixels }),
      ),

      hide: write({ range }, (input, book) => setLines(book, input.range, { hiddenByUser: true })),

      show: write({ range }, (input, book) => setLines(book, input.range, { hiddenByUser: false })),

      group: write({ range }, async (input, book) =>
        book.change({ addDimensionGroup: { range: await lines(book, input.range) } }),
      ),

      ungroup: write({ range }, async (input, book) =>
        book.change({ deleteDimensionGroup: { range: await lines(book, input.range) } }),
      ),

      freeze: write(
        { sheet, rows: index.optional(), columns: index.optional() },
        async (input, book) => {
          const { update, fields } = patch({
            "gridProperties.frozenRowCount": input.rows,
            "gridProperties.frozenColumnCount": input.columns,
          });
          const { id: sheetId } = await book.grid(input.sheet);
          return book.change({
            updateSheetProperties: { properties: { sheetId, ...update }, fields },
          });
        },
      ),
    },
  });
