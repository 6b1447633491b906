import { searchHint } from "@mcp-sluice/internal/mcp";
import { defineTool, type Tool } from "@mcp-sluice/kit";
import { z } from "zod";
import { type Actions, TOOL_DEFAULTS } from "../actions.js";
import { range, sheet, text } from "../fields.js";
import { cellsIn } from "../spreadsheet/area.js";
import { readParts } from "../spreadsheet/cells.js";
import {
  buildFilter,
  describeFilter,
  filterReply,
  filters,
  sortBy,
  sortSpecs,
} from "../spreadsheet/filters.js";
import { tableIn } from "../spreadsheet/header.js";

const filterFields = { range, filters, sort_by: sortBy.optional() };
const header = z.boolean().describe("Keep the header row in place");
const added = z.object({ filter: z.object({ filterViewId: z.number() }) });

export const filterSortTool = ({ read, write, destroy }: Actions): Tool =>
  defineTool({
    ...TOOL_DEFAULTS,
    name: "sheets_filter_sort",
    title: "Sort and filter",
    meta: searchHint("spreadsheet order"),
    description: "Sort rows, and set the filters that people see.",
    actions: {
      // `header` has no default: a wrong guess would shuffle the titles in among the data.
      sort_range: destroy({ range, sort_by: sortBy, header }, async (input, book) => {
        const area = await book.area(input.range);
        book.checkCells(cellsIn(area));
        const specs = sortSpecs(area, input.sort_by);
        const rows = input.header
          ? { ...area.grid, startRowIndex: (await tableIn(book, area)).corner.rowIndex + 1 }
          : area.grid;
        return book.change({ sortRange: { range: rows, sortSpecs: specs } });
      }),

      get_basic_filter: read({ sheet }, async (input, book) => {
        const { title } = await book.sheet(input.sheet);
        const found = (await readParts(book, "basicFilter", filterReply)).find(
          (each) => each.title === title,
        );
        return { filter: found ? describeFilter(title, found.part) : null };
      }),

      set_basic_filter: write({ range, filters }, async (input, book) =>
        book.change({
          setBasicFilter: { filter: await buildFilter(book, input) },
        }),
      ),

      clear_basic_filter: write({ sheet }, async (input, book) => {
        const { id } = await book.grid(input.sheet, { orPreview: true });
        return book.change({ clearBasicFilter: { sheetId: id } });
      }),

      list_filter_views: read({}, async (_input, book) => {
        const views = await readParts(book, "filterViews", filterReply);
        return views.map(({ title, part }) => describeFilter(title, part));
      }),

      create_filter_view: write({ title: text, ...filterFields }, async (input, book) => {
        const view = { title: input.title, ...(await buildFilter(book, input)) };
        const { filter } = await book.changeAndRead({ addFilterView: { filter: view } }, added);
        return { view_id: filter.filterViewId };
      }),

      delete_filter_view: destroy({ view_id: z.int() }, (input, book) =>
        book.change({ deleteFilterView: { filterId: input.view_id } }),
      ),
    },
  });
