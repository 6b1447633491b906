// Tests of one field's value against what the query wrote.
import { errorMessage } from "@mcp-sluice/internal/errors";
import { compilePattern } from "@mcp-sluice/internal/text";
import { parseTime, type Period } from "../reader/selection/period.js";
import type { Field } from "./fields.js";
import { nameOf, type Token, whereError } from "./tokens.js";

export type Test = (value: unknown) => boolean;

const NUMBER = /^-?\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i;
const NUMBER_WITH_UNIT = /^-?\d[\d._]*(?:[a-z]{1,3}|%)$/i;

/** Gives below 0, 0 or above 0 as a value is less than, equal to or more than the written one. */
export function orderAgainst(field: Field, written: Token): (value: unknown) => number {
  if (field.type === "time") {
    const { from, to } = periodOf(written);
    return (value) => {
      const time = Date.parse(textOf(value));
      return time < from ? -1 : Number(time > to);
    };
  }
  const number = NUMBER.test(written.value) ? Number(written.value) : undefined;
  if (field.type === "number" && number === undefined) throw notANumber(written);
  const fold = (text: string): string => (field.type === "name" ? text.toLowerCase() : text);
  const text = fold(written.value);
  if (field.values && !field.values.includes(text)) {
    throw whereError(
      written,
      `the field is never ${nameOf(written)}`,
      `Use ${field.values.join(", ")}.`,
    );
  }
  return (value) => {
    if (number !== undefined && typeof value === "number") return value - number;
    const own = fold(textOf(value));
    return Number(own > text) - Number(own < text);
  };
}

/** `orderAgainst` for `<`, `>` and BETWEEN, where a number that is compared as text would mislead. */
export function rankAgainst(field: Field, written: Token): (value: unknown) => number {
  const order = orderAgainst(field, written);
  if (field.type !== "any" || NUMBER.test(written.value)) return order;
  if (written.kind === "word" && NUMBER_WITH_UNIT.test(written.value)) throw notANumber(written);
  return (value) => {
    if (typeof value === "number") throw notANumber(written);
    return order(value);
  };
}

function notANumber(written: Token): Error {
  return whereError(written, `expected a number, found ${nameOf(written)}`, "Write digits only.");
}

/** SQL's LIKE over the whole text, line ends included. A backslash makes `%` or `_` plain. */
export function like(field: Field, written: Token): Promise<Test> {
  const pieces = written.value.split(/(\\[%_]|%|_)/).map((piece) => {
    if (piece === "%") return ".*";
    return piece === "_"
      ? "."
      : piece.replace(/^\\(?=[%_]$)/, "").replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  });
  // Without an anchor, the engine can skip ahead to the first plain text.
  const pattern = `^${pieces.join("")}$`.replace(/^\^\.\*/, "").replace(/(?<!\\)\.\*\$$/, "");
  return regexp(field, { ...written, value: `(?s)${pattern}` });
}

export async function regexp(field: Field, written: Token): Promise<Test> {
  try {
    const regex = await compilePattern(
      `${field.type === "name" ? "(?i)" : ""}${written.value}`,
      "the pattern",
    );
    return (value) => regex.test(textOf(value));
  } catch (error) {
    throw whereError(
      written,
      errorMessage(error),
      "Use RE2 syntax, which has no lookaround or backreferences.",
    );
  }
}

function periodOf(written: Token): Period {
  const period = parseTime(written.value);
  if (period) return period;
  throw whereError(
    written,
    `expected a time, found ${nameOf(written)}`,
    "Write '2026-03-01' or '2026-03-01T14:30Z'.",
  );
}

function textOf(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}
