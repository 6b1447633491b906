// Tests of one field's value against what the query wrote.
import { errorMessage } from "@mcp-sluice/internal/errors";
import { RE2JS } from "re2js";
import type { Field } from "./fields.js";
import { nameOf, type Token, whereError } from "./tokens.js";

export type Test = (value: unknown) => boolean;

const DAY_MS = 86_400_000;
const NUMBER = /^-?\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i;
const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?$/i;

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
  if (field.type === "number" && number === undefined) {
    throw whereError(written, `expected a number, found ${nameOf(written)}`, "Write digits only.");
  }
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

/** SQL's LIKE over the whole text, line ends included. A backslash makes `%` or `_` plain. */
export function like(field: Field, written: Token): Test {
  const pieces = written.value.split(/(\\[%_]|%|_)/).map((piece) => {
    if (piece === "%") return ".*";
    return piece === "_" ? "." : RE2JS.quote(piece.replace(/^\\(?=[%_]$)/, ""));
  });
  // Without an anchor, the engine can skip ahead to the first plain text.
  const pattern = `^${pieces.join("")}$`.replace(/^\^\.\*/, "").replace(/(?<!\\)\.\*\$$/, "");
  return regexp(field, { ...written, value: `(?s)${pattern}` });
}

export function regexp(field: Field, written: Token): Test {
  try {
    const regex = RE2JS.compile(written.value, field.type === "name" ? RE2JS.CASE_INSENSITIVE : 0);
    return (value) => regex.test(textOf(value));
  } catch (error) {
    throw whereError(
      written,
      errorMessage(error),
      "Use RE2 syntax, which has no lookaround or backreferences.",
    );
  }
}

/** An instant, or the whole of a day. */
function periodOf(written: Token): { from: number; to: number } {
  const [, day = "", clock, zone = "Z"] = TIME.exec(written.value) ?? [];
  const from = Date.parse(`${day}T${clock ?? "00:00"}${zone}`);
  // Date.parse takes 30 February for a day in March.
  const exists = !Number.isNaN(from) && new Date(`${day}T00:00Z`).toISOString().startsWith(day);
  if (exists) return { from, to: clock ? from : from + DAY_MS - 1 };
  throw whereError(
    written,
    `expected a time, found ${nameOf(written)}`,
    "Write '2026-03-01' or '2026-03-01T14:30Z'.",
  );
}

function textOf(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}
