import { searchHint } from "@mcp-sluice/internal/mcp";
import { defineTool, type Tool } from "@mcp-sluice/kit";
import { z } from "zod";
import { type Actions, TOOL_DEFAULTS } from "../actions.js";
import { flag, range, text } from "../fields.js";
import { spreadsheets } from "../google/request.js";
import { cellsIn } from "../spreadsheet/area.js";
import { fromHeader } from "../spreadsheet/header.js";
import { checkReplacement, findCells } from "../spreadsheet/search.js";
import type { Spreadsheet } from "../spreadsheet/spreadsheet.js";
import { toRecords } from "../spreadsheet/records.js";
import { type Block, cell, readBlock, readBlocks } from "../spreadsheet/values.js";
import { appendRows, writeBlock, writeBlocks } from "../spreadsheet/write-values.js";

const values = z.array(z.array(cell)).min(1).describe("Rows");
const ranges = z.array(text).min(1);
const parse = flag.describe("As if typed: allows formulas, dates");
const view = {
  header: flag.describe("First row names the fields"),
  render: z.enum(["value", "formatted", "formula"]).optional(),
};
const search = { range: range.optional(), find: text.min(1), match_case: flag, whole_cell: flag };

const total = z.number().default(0);

function rowsOf(
  book: Spreadsheet,
  block: Block,
  { header, render = "value" }: { header?: boolean; render?: string },
): unknown[] {
  return header ? toRecords(book, fromHeader(book, block), render === "value") : block.values;
}

export const valuesTool = ({ read, write, destroy }: Actions): Tool =>
  defineTool({
    ...TOOL_DEFAULTS,
    name: "sheets_values",
    title: "Cell values",
    meta: searchHint("spreadsheet append csv"),
    description: "Read, write, find and clear cell values in Google Sheets.",
    listParams: ["jq_filter", "stats_only"],
    actions: {
      read: read({ range: range.optional(), ...view }, async (input, book) =>
        rowsOf(book, await readBlock(book, input.range, input.render), input),
      ),

      batch_read: read({ ranges, ...view }, async (input, book) => {
        const blocks = await readBlocks(book, input.ranges, input.render);
        return blocks.map((block) => ({
          range: block.range,
          rows: rowsOf(book, block, input),
        }));
      }),

      write: destroy({ range, values, parse }, (input, book) => writeBlock(book, input)),

      batch_write: destroy(
        { data: z.array(z.object({ range: text, values })).min(1), parse },
        (input, book) => writeBlocks(book, input.data, input.parse),
      ),

      append: write({ range, values, parse }, (input, book) => appendRows(book, input)),

      clear: destroy({ range }, async (input, book) => {
        const area = await book.area(input.range);
        book.checkCells(cellsIn(area));
        const { clearedRange } = await book.send(
          {
            ...spreadsheets`/${book.id}/values/${area.a1}:clear`,
            method: "POST",
            body: {},
            safety: "idempotent",
          },
          z.object({ clearedRange: text }),
        );
        return { cleared: clearedRange };
      }),

      batch_clear: destroy({ ranges }, async (input, book) => {
        const areas = await Promise.all(input.ranges.map((each) => book.area(each)));
        book.checkCells(areas.reduce((cells, area) => cells + cellsIn(area), 0));
        const body = { ranges: areas.map(({ a1 }) => a1) };
        const { clearedRanges } = await book.send(
          {
            ...spreadsheets`/${book.id}/values:batchClear`,
            method: "POST",
            body,
            safety: "idempotent",
          },
          z.object({ clearedRanges: z.array(text) }),
        );
        return { cleared: clearedRanges };
      }),

      find: read(search, (input, book) => findCells(book, input)),

      replace: destroy({ ...search, replacement: text, parse }, async (input, book) => {
        await checkReplacement(book, input);
        const findReplace = {
          ...(input.range === undefined
            ? { allSheets: true }
            : { range: (await book.area(input.range)).grid }),
          find: input.find,
          replacement: input.replacement,
          matchCase: input.match_case,
          matchEntireCell: input.whole_cell,
        };
        const changed = await book.changeAndRead(
          { findReplace },
          z.object({ valuesChanged: total, occurrencesChanged: total }),
        );
        return { cells: changed.valuesChanged, occurrences: changed.occurrencesChanged };
      }),
    },
  });
