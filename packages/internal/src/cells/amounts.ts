// Numbers as spreadsheets and databases print them, in any locale.
export type DecimalMark = "." | ",";

export interface Amount {
  /** Its digits, marks and exponent. */
  body: string;
  isNegative: boolean;
  /** A currency sign, `%`, or nothing. */
  unit: string;
}

const MAX_LENGTH = 400;
const SHORT_HASH = /^\d{3}\d*e\d+$/;
const SAMPLE_CELLS = 200;

const CURRENCY_CODES = "USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|CNY";
const UNIT_BEFORE = String.raw`[A-Z]{0,2}\p{Sc}|${CURRENCY_CODES}`;
const UNIT_AFTER = String.raw`\p{Sc}|%|${CURRENCY_CODES}`;
const DIGITS = String.raw`[\d.,](?:[\d.,'’\s]*\d)?\.?(?:[eE][-+]?\d{1,3})?`;
// The minus may stand first, after the currency, or last.
const AMOUNT = new RegExp(
  String.raw`^([-+−]?)\s?(${UNIT_BEFORE})?\s?([-−]?)(${DIGITS})\s?(${UNIT_AFTER})?(-?)$`,
  "u",
);

// India groups the last three digits, and the others in twos.
const BODY: Record<DecimalMark, RegExp> = {
  ".": /^(?=\.?\d)(?:\d*|[1-9]\d{0,2}([,'’\s])\d{3}(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?(?:e.+)?$/i,
  ",": /^(?=,?\d)(?:\d*|[1-9]\d{0,2}([.'’\s])\d{3}(?:\1\d{3})*)(?:,\d+)?(?:e.+)?$/i,
};

export function amountOf(cell: string): Amount | undefined {
  if (cell.length > MAX_LENGTH || SHORT_HASH.test(cell)) return undefined;
  // Accountants write a loss in parentheses, with the currency inside or before them.
  const loss = cell.endsWith(")") ? /^(\p{Sc}?)\s*\((.+)\)$/u.exec(cell) : null;
  const match = AMOUNT.exec(loss ? `${loss[1]}${loss[2]}` : cell);
  if (!match) return undefined;
  const [, sign = "", before = "", innerSign = "", body = "", after = "", lastSign = ""] = match;
  const signs = sign + innerSign + lastSign + (loss ? "-" : "");
  if (signs.length > 1 || !(fits(body, ".") || fits(body, ","))) return undefined;
  return { body, isNegative: signs !== "" && signs !== "+", unit: before + after };
}

export function fits(body: string, mark: DecimalMark): boolean {
  return BODY[mark].test(body);
}

/** The amount as a JSON number, with the digits that were written. */
export function literalOf({ body, isNegative }: Amount, mark: DecimalMark): string {
  const digits = body.replace(mark === "." ? /[,'’\s]/g : /[.'’\s]/g, "").replace(",", ".");
  return (
    (isNegative ? "-" : "") +
    digits
      .replace(/^\./, "0.")
      .replace(/^0+(?=\d)/, "")
      .replace(/\.(?!\d)/, "")
  );
}

/**
 * The mark for those of a table's columns that fit both, such as one of `1.200` and `900`.
 * Spreadsheets separate with semicolons mostly where the comma is the decimal mark.
 */
export function decimalMarkOf(columns: string[][], separator = ""): DecimalMark | undefined {
  const sample = columns.flatMap((cells) => cells.slice(0, SAMPLE_CELLS));
  const bodies = sample.flatMap((cell) => amountOf(cell.trim())?.body ?? []);
  const needsPoint = bodies.some((body) => !fits(body, ","));
  const needsComma = bodies.some((body) => !fits(body, "."));
  if (separator !== ";") return needsComma && !needsPoint ? undefined : ".";
  if (needsPoint === needsComma) return undefined;
  return needsPoint ? "." : ",";
}
