import { z } from "zod";
import { readCells } from "../spreadsheet/cells.js";
import type { Spreadsheet } from "../spreadsheet/spreadsheet.js";
import { codeOf } from "../spreadsheet/typed-input.js";

const VOLATILE = /\b(?:NOW|TODAY|RAND|RANDARRAY|RANDBETWEEN)\s*\(/i;
const EXTERNAL = /\b(?:IMPORT(?:RANGE|DATA|FEED|HTML|XML)|IMAGE|GOOGLEFINANCE)\s*\(/i;

// Unlike the values API, these tell a formula from text that starts with "=".
const content = z.object({
  userEnteredValue: z.object({ formulaValue: z.string().optional() }).optional(),
  effectiveValue: z
    .object({
      errorValue: z.object({ type: z.string(), message: z.string().optional() }).optional(),
    })
    .optional(),
});

/** Every formula, with its error, and whether it changes by itself or fetches from elsewhere. */
export async function auditFormulas(
  book: Spreadsheet,
  range: string | undefined,
): Promise<object[]> {
  return (await readCells(book, range, content)).flatMap(({ cell, data }) => {
    const formula = data.userEnteredValue?.formulaValue;
    if (formula === undefined) return [];
    const code = codeOf(formula);
    const { type = null, message = null } = data.effectiveValue?.errorValue ?? {};
    return {
      cell,
      formula,
      error: type,
      message,
      volatile: VOLATILE.test(code),
      external: EXTERNAL.test(code),
    };
  });
}
