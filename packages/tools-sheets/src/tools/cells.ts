import { searchHint } from "@mcp-sluice/internal/mcp";
import { defineTool, type Tool } from "@mcp-sluice/kit";
import { z } from "zod";
import { type Actions, TOOL_DEFAULTS } from "../actions.js";
import { range, text } from "../fields.js";
import { formatRange } from "../spreadsheet/a1.js";
import { cellsIn, oneCell } from "../spreadsheet/area.js";
import { readCells, readParts, setCell } from "../spreadsheet/cells.js";
import { gridRange } from "../spreadsheet/layout.js";
import { clearLinks, setLink } from "../spreadsheet/links.js";

const to = text.describe("Destination, in A1");
const paste = z.enum(["normal", "values", "format", "formula"]).optional();
const pasteType = (kind = "normal"): string => `PASTE_${kind.toUpperCase()}`;

export const cellsTool = ({ read, write, destroy }: Actions): Tool =>
  defineTool({
    ...TOOL_DEFAULTS,
    name: "sheets_cells",
    title: "Cells",
    meta: searchHint("spreadsheet hyperlink paste"),
    description: "Notes, links, merges, and copying or moving cells.",
    actions: {
      get_note: read({ range: range.optional() }, async (input, book) => {
        const cells = await readCells(book, input.range, z.object({ note: text }));
        return cells.map(({ cell, data }) => ({ cell, note: data.note }));
      }),

      add_note: write({ range, note: text }, async ({ range, note }, book) =>
        setCell(book, oneCell(await book.area(range)), { note }, "note"),
      ),

      clear_note: destroy({ range }, async (input, book) =>
        book.change({
          updateCells: { range: (await book.area(input.range)).grid, fields: "note" },
        }),
      ),

      set_hyperlink: write({ range, url: text }, ({ range, url }, book) =>
        setLink(book, range, url),
      ),

      clear_hyperlink: write({ range }, (input, book) => clearLinks(book, input.range)),

      get_merges: read({}, async (_input, book) => {
        const merges = await readParts(book, "merges", gridRange);
        return merges.map(({ title, part }) => formatRange(title, part));
      }),

      // A merge keeps only its first cell's value.
      merge: destroy(
        { range, by: z.enum(["all", "rows", "columns"]).optional() },
        async ({ range, by = "all" }, book) => {
          const area = await book.area(range);
          book.checkCells(cellsIn(area));
          return book.change({
            mergeCells: { range: area.grid, mergeType: `MERGE_${by.toUpperCase()}` },
          });
        },
      ),

      unmerge: write({ range }, async (input, book) =>
        book.change({ unmergeCells: { range: (await book.area(input.range)).grid } }),
      ),

      copy: destroy({ range, to, paste }, async (input, book) => {
        const source = await book.area(input.range);
        const target = await book.area(input.to, source.sheet.id);
        // Google repeats the source to fill a larger target, and overflows a smaller one.
        book.checkCells(
          Math.max(source.height, target.height) * Math.max(source.width, target.width),
        );
        return book.change({
          copyPaste: {
            source: source.grid,
            destination: target.grid,
            pasteType: pasteType(input.paste),
          },
        });
      }),

      cut: destroy({ range, to }, async (input, book) => {
        const source = await book.area(input.range);
        const target = await book.area(input.to, source.sheet.id);
        book.checkCells(cellsIn(source));
        return book.change({
          cutPaste: { source: source.grid, destination: target.corner, pasteType: pasteType() },
        });
      }),
    },
  });
