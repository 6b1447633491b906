// The tests behind conditional formats, validation and filters.
import { z } from "zod";
import { invalid } from "../errors.js";
import type { Spreadsheet } from "./spreadsheet.js";
import { mayNotStayText, startsFormula, typedNumber } from "./typed-input.js";

// Google's names, in lower case.
const COMMON = [
  "number_greater",
  "number_greater_than_eq",
  "number_less",
  "number_less_than_eq",
  "number_eq",
  "number_not_eq",
  "number_between",
  "text_contains",
  "text_eq",
  "date_before",
  "date_after",
  "custom_formula",
] as const;

const RELATIVE_DATE = /^(?:today|tomorrow|yesterday|past_(?:week|month|year))$/i;
const QUOTED_TEXT = /^="((?:[^"]|"")*)"$/;

export const cellCondition = z.enum([
  ...COMMON,
  "text_not_contains",
  "text_starts_with",
  "blank",
  "not_blank",
]);
export const entryCondition = z.enum([...COMMON, "one_of_list", "one_of_range", "boolean"]);
export const operands = z
  .array(z.union([z.string(), z.number()]))
  .describe("What the condition compares with")
  .optional();

export const conditionReply = z
  .object({
    type: z.string(),
    values: z
      .array(
        z.object({ userEnteredValue: z.string().optional(), relativeDate: z.string().optional() }),
      )
      .default([]),
  })
  .transform(({ type, values }) => ({
    condition: type.toLowerCase(),
    values: values.map(
      ({ userEnteredValue = "", relativeDate }) =>
        relativeDate?.toLowerCase() ?? asGiven(type, userEnteredValue),
    ),
  }));

type Condition = z.output<typeof cellCondition | typeof entryCondition>;

const OPERAND_COUNTS: Partial<Record<Condition, [least: number, most: number]>> = {
  blank: [0, 0],
  not_blank: [0, 0],
  boolean: [0, 2],
  number_between: [2, 2],
  one_of_list: [1, Infinity],
};

interface Wanted {
  condition: Condition;
  values?: (string | number)[];
}

/** For data validation, the one place where Google takes no relative date. */
export function toEntryCondition(book: Spreadsheet, wanted: Wanted): Promise<object> {
  const relative = wanted.values?.find((value) => isRelativeDate(wanted.condition, value));
  if (relative === undefined) return toCondition(book, wanted);
  throw invalid(
    `Data validation takes no relative date, such as ${JSON.stringify(relative)}.`,
    "Give a date, or use custom_formula with a formula like =A2>TODAY().",
  );
}

export async function toCondition(
  book: Spreadsheet,
  { condition: type, values = [] }: Wanted,
): Promise<object> {
  const [least, most] = OPERAND_COUNTS[type] ?? [1, 1];
  if (values.length < least || values.length > most) {
    const wanted = values.length < least ? `at least ${least}` : `at most ${most}`;
    throw invalid(
      `${type} takes ${wanted} in values, and got ${values.length}.`,
      "Correct values, or choose another condition.",
    );
  }
  const { locale } = (await book.layout()).properties;
  return {
    type: type.toUpperCase(),
    values: values.map((value) => toOperand(type, value, locale)),
  };
}

/** A plain number, such as "7", reads the same once it is parsed. */
function wouldChange(text: string): boolean {
  return text !== String(Number(text)) && mayNotStayText(text);
}

/** Only a formula stops Google from parsing an operand, and a list takes none. */
function needsQuotes(text: string): boolean {
  return /^\s*[=+]/.test(text) || wouldChange(text);
}

function toOperand(type: Condition, value: string | number, locale: string | undefined): object {
  if (typeof value === "number") return { userEnteredValue: typedNumber(value, locale) };
  return isRelativeDate(type, value)
    ? { relativeDate: value.toUpperCase() }
    : { userEnteredValue: asTyped(type, value) };
}

function isRelativeDate(type: Condition, value: string | number): boolean {
  return type.startsWith("date_") && RELATIVE_DATE.test(String(value));
}

/** Undoes the quoting in `asTyped`, so that a listed rule can be given back as it is. */
function asGiven(type: string, value: string): string {
  const quoted = type.startsWith("TEXT_") ? QUOTED_TEXT.exec(value)?.[1] : undefined;
  const text = quoted?.replaceAll('""', '"');
  return text !== undefined && needsQuotes(text) ? text : value;
}

/** Google parses an operand as if it were typed, and has no raw mode for one. */
function asTyped(type: Condition, value: string): string {
  if (type === "custom_formula" || type === "one_of_range") {
    return value.startsWith("=") ? value : `=${value}`;
  }
  if (type.startsWith("text_") && needsQuotes(value)) {
    return `="${value.replaceAll('"', '""')}"`;
  }
  if (type === "one_of_list" && !startsFormula(value) && wouldChange(value)) {
    throw invalid(
      `Google would read ${JSON.stringify(value)} as a number, a date or a boolean, and not as text.`,
      "Write the items to cells, and use one_of_range.",
    );
  }
  if (!startsFormula(value)) return value;
  throw invalid(
    `${JSON.stringify(value)} would be a formula.`,
    type === "one_of_list"
      ? "Write the items to cells, and use one_of_range."
      : "Use the condition custom_formula for one.",
  );
}
