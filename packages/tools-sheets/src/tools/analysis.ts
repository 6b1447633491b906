import { searchHint } from "@mcp-sluice/internal/mcp";
import { type Action, defineTool, type Tool } from "@mcp-sluice/kit";
import { z } from "zod";
import { type Actions, TOOL_DEFAULTS } from "../actions.js";
import { profileColumns, type Table, toTable } from "../analysis/columns.js";
import { differences } from "../analysis/compare.js";
import { auditFormulas } from "../analysis/formulas.js";
import { findProblems } from "../analysis/quality.js";
import { correlations, statistics } from "../analysis/statistics.js";
import { range } from "../fields.js";
import type { Session } from "../google/session.js";
import { fromHeader } from "../spreadsheet/header.js";
import { fieldNames, readBlock, readEverywhere, widthOf } from "../spreadsheet/values.js";

const tableFields = {
  range: range.optional(),
  header: z.boolean().default(true).describe("First row names the columns"),
};

export function analysisTool({ read }: Actions): Tool {
  const overTable = (analyse: (table: Table, note: Session["note"]) => unknown): Action =>
    read(tableFields, async (input, book) => {
      const block = await readBlock(book, input.range);
      const table = input.header ? fromHeader(book, block) : block;
      return analyse(toTable(table, input.header), book.note);
    });

  return defineTool({
    ...TOOL_DEFAULTS,
    name: "sheets_analysis",
    title: "Analysis",
    meta: searchHint("spreadsheet duplicates"),
    description: "Summarise, check and compare data without reading it all into context.",
    listParams: ["jq_filter"],
    actions: {
      summary: read({}, async (_input, book) => {
        const blocks = await readEverywhere(book, undefined);
        return blocks.map((block) => ({
          sheet: block.title,
          used_rows: block.values.length,
          used_columns: widthOf(block.values),
          fields: fieldNames(fromHeader(book, block)),
        }));
      }),

      column_analysis: overTable(profileColumns),

      statistics: overTable(statistics),

      correlations: overTable(correlations),

      data_quality: overTable(findProblems),

      formula_audit: read({ range: range.optional() }, (input, book) =>
        auditFormulas(book, input.range),
      ),

      compare_ranges: read({ range, other: range }, async (input, book) => {
        const [one, other] = await Promise.all([
          readBlock(book, input.range),
          readBlock(book, input.other),
        ]);
        return differences(one, other);
      }),
    },
  });
}
