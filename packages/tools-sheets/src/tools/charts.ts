import { searchHint } from "@mcp-sluice/internal/mcp";
import { defineTool, type Tool } from "@mcp-sluice/kit";
import { z } from "zod";
import { type Actions, TOOL_DEFAULTS } from "../actions.js";
import { invalid } from "../errors.js";
import { count, text } from "../fields.js";
import { chartType, sourcesIn, sourcesOf, typeOf, withData } from "../spreadsheet/chart-spec.js";
import { describeChart, findChart, listCharts, placeChart } from "../spreadsheet/charts.js";
import { tableIn } from "../spreadsheet/header.js";
import { nothingToChange } from "../spreadsheet/patch.js";

const chart_id = z.int();
const pixels = count.describe("Pixels");
const title = text.optional();
const range = text.describe("A1, with a header row: labels, then a column per series");
const anchor = text.describe("Top left cell");
const added = z.object({ chart: z.object({ chartId: z.number() }) });

export const chartsTool = ({ read, write, destroy }: Actions): Tool =>
  defineTool({
    ...TOOL_DEFAULTS,
    name: "sheets_charts",
    title: "Charts",
    meta: searchHint("spreadsheet graph plot"),
    description: "Create, change, place and delete charts.",
    actions: {
      list: read({}, async (_input, book) => {
        const [layout, charts] = await Promise.all([book.layout(), listCharts(book)]);
        return charts.map((chart) => describeChart(layout, chart));
      }),

      get: read({ chart_id }, async (input, book) => {
        const [layout, chart] = await Promise.all([book.layout(), findChart(book, input.chart_id)]);
        return { ...describeChart(layout, chart), spec: chart.spec };
      }),

      create: write(
        { range, type: chartType, title, anchor: anchor.optional() },
        async (input, book) => {
          const area = await tableIn(book, await book.area(input.range));
          const spec = withData({ title: input.title }, input.type, sourcesIn(area));
          const columnIndex = Math.min(
            area.corner.columnIndex + area.width,
            area.sheet.columns - 1,
          );
          const anchorCell =
            input.anchor === undefined
              ? { ...area.corner, columnIndex }
              : (await book.area(input.anchor, area.sheet.id)).corner;
          const position = { overlayPosition: { anchorCell } };
          const { chart } = await book.changeAndRead(
            { addChart: { chart: { spec, position } } },
            added,
          );
          return { chart_id: chart.chartId };
        },
      ),

      update: write(
        { chart_id, range: range.optional(), type: chartType.optional(), title },
        async (input, book) => {
          const isRedrawn = input.range !== undefined || input.type !== undefined;
          if (!isRedrawn && input.title === undefined) throw nothingToChange();
          const { spec: before, sheetId } = await findChart(book, input.chart_id);
          const sources =
            input.range === undefined
              ? sourcesOf(before)
              : sourcesIn(await tableIn(book, await book.area(input.range, sheetId)));
          const drawn = isRedrawn
            ? withData(before, input.type ?? typeOf(before), sources)
            : before;
          const spec = { ...drawn, title: input.title ?? before.title };
          return book.change({ updateChartSpec: { chartId: input.chart_id, spec } });
        },
      ),

      move: write({ chart_id, anchor }, async (input, book) => {
        const { sheetId } = await findChart(book, input.chart_id);
        const { corner } = await book.area(input.anchor, sheetId);
        return placeChart(book, input.chart_id, {
          anchorCell: corner,
          offsetXPixels: 0,
          offsetYPixels: 0,
        });
      }),

      resize: write(
        { chart_id, width: pixels, height: pixels },
        async ({ chart_id, width, height }, book) => {
          const { sheet, sheetId } = await findChart(book, chart_id);
          if (sheetId === undefined) {
            throw invalid(
              `Chart ${chart_id} fills the sheet ${JSON.stringify(sheet)}, and has no size of its own.`,
              "Move it onto a grid first.",
            );
          }
          return placeChart(book, chart_id, { widthPixels: width, heightPixels: height });
        },
      ),

      delete: destroy({ chart_id }, async (input, book) => {
        // The same request deletes a slicer, so make sure that this is a chart.
        const { chartId } = await findChart(book, input.chart_id);
        return book.change({ deleteEmbeddedObject: { objectId: chartId } });
      }),
    },
  });
