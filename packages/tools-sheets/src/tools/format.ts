import { searchHint } from "@mcp-sluice/internal/mcp";
import { defineTool, type Tool } from "@mcp-sluice/kit";
import { z } from "zod";
import { type Actions, TOOL_DEFAULTS } from "../actions.js";
import { color, range } from "../fields.js";
import { columnsOf } from "../spreadsheet/area.js";
import { fillCells, readCells } from "../spreadsheet/cells.js";
import { colorStyle } from "../spreadsheet/color.js";
import {
  alignmentFields,
  type Format,
  formatPaths,
  formatReply,
  numberFields,
  textFields,
} from "../spreadsheet/formats.js";
import { patch } from "../spreadsheet/patch.js";
import type { Spreadsheet } from "../spreadsheet/spreadsheet.js";

const preset = z.enum(["header", "highlight", "muted"]);
const PRESETS: Record<z.output<typeof preset>, Format> = {
  header: { bold: true, background: "#e8eaed", horizontal: "center" },
  highlight: { background: "#fff2cc" },
  muted: { italic: true, color: "#5f6368" },
};

const OUTER = ["top", "bottom", "left", "right"] as const;
const INNER = ["innerHorizontal", "innerVertical"] as const;
const borderFields = {
  sides: z
    .array(z.enum([...OUTER, "inner"]))
    .min(1)
    .optional(),
  style: z.enum(["solid", "solid_thick", "dashed", "double", "none"]).optional(),
  color: color.optional(),
};

async function setFormat(
  { range, ...format }: Format & { range: string },
  book: Spreadsheet,
): Promise<object> {
  const { update, fields } = patch(formatPaths(format));
  const mask = fields.split(",").map((path) => `userEnteredFormat.${path}`);
  return fillCells(book, await book.area(range), { userEnteredFormat: update }, mask.join(","));
}

export const formatTool = ({ read, write, destroy }: Actions): Tool =>
  defineTool({
    ...TOOL_DEFAULTS,
    name: "sheets_format",
    title: "Formatting",
    meta: searchHint("spreadsheet bold color"),
    description: "Fonts, colours, number formats, alignment and borders.",
    actions: {
      get_format: read({ range }, async (input, book) => {
        const cells = await readCells(
          book,
          input.range,
          z.object({ userEnteredFormat: formatReply }),
        );
        return cells.map(({ cell, data }) => ({ cell, ...data.userEnteredFormat }));
      }),

      set_format: write(
        { range, background: color.optional(), ...textFields, ...alignmentFields },
        setFormat,
      ),

      set_background: write({ range, background: color }, setFormat),

      set_text_format: write({ range, ...textFields }, setFormat),

      set_number_format: write({ range, ...numberFields }, setFormat),

      set_alignment: write({ range, ...alignmentFields }, setFormat),

      apply_preset: write({ range, preset }, ({ range, preset }, book) =>
        setFormat({ range, ...PRESETS[preset] }, book),
      ),

      set_borders: write({ range, ...borderFields }, async (input, book) => {
        const { sides = [...OUTER, "inner"], style = "solid" } = input;
        const border = { style: style.toUpperCase(), colorStyle: colorStyle(input.color) };
        const names = sides.flatMap((side) => (side === "inner" ? INNER : [side]));
        const borders = Object.fromEntries(names.map((name) => [name, border]));
        return book.change({
          updateBorders: { range: (await book.area(input.range)).grid, ...borders },
        });
      }),

      auto_fit: write({ range }, async (input, book) =>
        book.change({
          autoResizeDimensions: { dimensions: columnsOf(await book.area(input.range)) },
        }),
      ),

      clear_format: destroy({ range }, async (input, book) =>
        fillCells(book, await book.area(input.range), {}, "userEnteredFormat"),
      ),
    },
  });
