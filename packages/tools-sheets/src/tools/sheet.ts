import { searchHint } from "@mcp-sluice/internal/mcp";
import { defineTool, type Tool } from "@mcp-sluice/kit";
import { z } from "zod";
import { type Actions, TOOL_DEFAULTS } from "../actions.js";
import { color, count, flag, index, sheet, text } from "../fields.js";
import { spreadsheets } from "../google/request.js";
import { colorStyle } from "../spreadsheet/color.js";
import { requireGrid, sheetProperties } from "../spreadsheet/layout.js";
import { patch } from "../spreadsheet/patch.js";
import { parseReference } from "../spreadsheet/reference.js";

const title = text.optional();
const size = { rows: count.optional(), columns: count.optional() };
const newSheet = z
  .object({ properties: sheetProperties })
  .transform(({ properties }) => properties);

export const sheetTool = ({ read, write, destroy }: Actions): Tool =>
  defineTool({
    ...TOOL_DEFAULTS,
    name: "sheets_sheet",
    title: "Tabs",
    meta: searchHint("spreadsheet rename tab"),
    description: "List, add, change, copy and delete a spreadsheet's sheets (tabs).",
    actions: {
      list: read({}, async (_input, book) => (await book.layout()).sheets),

      get: read({ sheet }, (input, book) => book.sheet(input.sheet)),

      add: write({ title: text, ...size }, ({ title, rows = 1000, columns = 26 }, book) => {
        const properties = { title, gridProperties: { rowCount: rows, columnCount: columns } };
        return book.changeAndRead({ addSheet: { properties } }, newSheet);
      }),

      // A smaller size deletes the cells beyond it.
      update: destroy(
        {
          sheet,
          title,
          ...size,
          index: index.describe("Position, from 0").optional(),
          hidden: flag,
          gridlines: flag,
          tab_color: color.optional(),
        },
        async (input, book) => {
          const now = await book.sheet(input.sheet);
          if ((input.rows ?? input.columns ?? input.gridlines) !== undefined) requireGrid(now);
          const { rows = now.rows, columns = now.columns, index: place } = input;
          book.checkCells(
            now.rows * now.columns - Math.min(rows, now.rows) * Math.min(columns, now.columns),
          );
          const { update, fields } = patch({
            title: input.title,
            // Google counts places before the move.
            index: place !== undefined && place > now.index ? place + 1 : place,
            hidden: input.hidden,
            tabColorStyle: colorStyle(input.tab_color),
            "gridProperties.rowCount": input.rows,
            "gridProperties.columnCount": input.columns,
            "gridProperties.hideGridlines":
              input.gridlines === undefined ? undefined : !input.gridlines,
          });
          return book.change({
            updateSheetProperties: { properties: { sheetId: now.id, ...update }, fields },
          });
        },
      ),

      duplicate: write({ sheet, title }, async (input, book) => {
        const source = await book.sheet(input.sheet);
        const duplicateSheet = {
          sourceSheetId: source.id,
          insertSheetIndex: source.index + 1,
          newSheetName: input.title,
        };
        return book.changeAndRead({ duplicateSheet }, newSheet);
      }),

      copy_to: write({ sheet, to: text.describe("Another spreadsheet") }, async (input, book) => {
        const body = { destinationSpreadsheetId: parseReference(input.to).id };
        const { id } = await book.sheet(input.sheet);
        return book.send(
          { ...spreadsheets`/${book.id}/sheets/${String(id)}:copyTo`, method: "POST", body },
          sheetProperties,
        );
      }),

      delete: destroy({ sheet }, async (input, book) =>
        book.change({ deleteSheet: { sheetId: (await book.sheet(input.sheet)).id } }),
      ),
    },
  });
