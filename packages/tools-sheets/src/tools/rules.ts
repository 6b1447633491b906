import { searchHint } from "@mcp-sluice/internal/mcp";
import { defineTool, type Tool } from "@mcp-sluice/kit";
import { z } from "zod";
import { type Actions, TOOL_DEFAULTS } from "../actions.js";
import { color, flag, index, range, sheet, text } from "../fields.js";
import { formatRange } from "../spreadsheet/a1.js";
import { readParts } from "../spreadsheet/cells.js";
import {
  cellCondition,
  conditionReply,
  entryCondition,
  operands,
  toCondition,
  toEntryCondition,
} from "../spreadsheet/conditions.js";
import { formatPaths, formatReply } from "../spreadsheet/formats.js";
import { gridRange } from "../spreadsheet/layout.js";
import { patch } from "../spreadsheet/patch.js";
import type { Spreadsheet } from "../spreadsheet/spreadsheet.js";
import { listValidations, setValidation } from "../spreadsheet/validations.js";

const ruleFields = {
  range,
  condition: cellCondition,
  values: operands,
  background: color.optional(),
  color: color.optional(),
  bold: flag,
};

const ruleReply = z.object({
  ranges: z.array(gridRange),
  booleanRule: z.object({ condition: conditionReply, format: formatReply.optional() }).optional(),
  gradientRule: z.looseObject({}).optional(),
});

async function buildRule(
  book: Spreadsheet,
  input: z.output<z.ZodObject<typeof ruleFields>>,
): Promise<{ sheetId: number; rule: object }> {
  const booleanRule = {
    condition: await toCondition(book, input),
    format: patch(formatPaths(input)).update,
  };
  const { grid } = await book.area(input.range);
  return { sheetId: grid.sheetId, rule: { ranges: [grid], booleanRule } };
}

export const rulesTool = ({ read, write, destroy }: Actions): Tool =>
  defineTool({
    ...TOOL_DEFAULTS,
    name: "sheets_rules",
    title: "Rules",
    meta: searchHint("spreadsheet highlight"),
    description: "Conditional formats and data validation (dropdowns, checkboxes).",
    actions: {
      list_conditional_formats: read({}, async (_input, book) => {
        const rules = await readParts(book, "conditionalFormats", ruleReply);
        return rules.map(({ title, index, part }) => ({
          sheet: title,
          index,
          ranges: part.ranges.map((each) => formatRange(title, each)),
          ...part.booleanRule?.condition,
          ...part.booleanRule?.format,
          gradient: part.gradientRule,
        }));
      }),

      add_conditional_format: write(ruleFields, async (input, book) => {
        const { rule } = await buildRule(book, input);
        return book.change({ addConditionalFormatRule: { rule, index: 0 } });
      }),

      update_conditional_format: destroy({ ...ruleFields, index }, async (input, book) =>
        book.change({
          updateConditionalFormatRule: { ...(await buildRule(book, input)), index: input.index },
        }),
      ),

      delete_conditional_format: destroy({ sheet, index }, async (input, book) => {
        const { id } = await book.grid(input.sheet, { orPreview: true });
        return book.change({ deleteConditionalFormatRule: { sheetId: id, index: input.index } });
      }),

      list_data_validations: read({ range: range.optional() }, (input, book) =>
        listValidations(book, input.range),
      ),

      add_data_validation: write(
        {
          range,
          condition: entryCondition,
          values: operands,
          strict: z.boolean().default(true).describe("Reject other input"),
          message: text.describe("Help text").optional(),
        },
        async (input, book) => {
          const rule = {
            condition: await toEntryCondition(book, input),
            strict: input.strict,
            inputMessage: input.message,
            showCustomUi: input.condition.startsWith("one_of"),
          };
          return setValidation(book, input.range, rule);
        },
      ),

      clear_data_validation: destroy({ range }, (input, book) => setValidation(book, input.range)),
    },
  });
