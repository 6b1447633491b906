// What jq's functions and operators make of values. Whatever is an error there, or is rarely asked
// for, throws `NeedsRealJq`.
import { isJsonObject, isSpelt, type JsonValue } from "@mcp-sluice/internal/json";
import { countCharacters } from "@mcp-sluice/internal/text";
import { charge } from "../../../contract/meter.js";
import { doubleOf, sortedKeys } from "./order.js";
import { keysOf, type Scope } from "./scope.js";
import { type Builtin, NeedsRealJq, type Operator } from "./syntax.js";

// Native code passes over about this many items or characters in the time of one step.
const BULK = 32;
// A step takes about as long as this many additions.
const ADDITIONS = 8;

export const BUILTINS: Record<Builtin, (input: JsonValue, scope: Scope) => JsonValue> = {
  length: lengthOf,
  keys: (input, scope) =>
    isJsonObject(input) ? sortedKeys(input, scope) : [...itemsOf(input, scope).keys()],
  not: (input) => !isTrue(input),
  add: (input, scope) => sumOf(Array.isArray(input) ? input : itemsOf(input, scope), scope),
  reverse: (input, scope) => itemsOf(arrayOf(input), scope).toReversed(),
  floor: (input) => exact(Math.floor(numberOf(input))),
  // jq rounds a half away from zero, and JavaScript rounds it up.
  round: (input) => exact(Math.sign(numberOf(input)) * Math.round(Math.abs(numberOf(input)))),
  ascii_downcase(input, scope) {
    const text = textOf(input, scope);
    charge(scope, text.length);
    return text.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase());
  },
};

export const OPERATORS: Record<Operator, (a: JsonValue, b: JsonValue, scope: Scope) => JsonValue> =
  {
    "+": (a, b, scope) => sumOf([a, b], scope),
    "-": (a, b) => exact(numberOf(a) - numberOf(b)),
    "*": (a, b) => exact(numberOf(a) * numberOf(b)),
    "/": (a, b) => exact(numberOf(a) / numberOf(b)),
    startswith: (a, b, scope) => textOf(a, scope).startsWith(textOf(b, scope)),
    endswith: (a, b, scope) => textOf(a, scope).endsWith(textOf(b, scope)),
    contains: (a, b, scope) => textOf(a, scope).includes(textOf(b, scope)),
  };

export function isTrue(value: JsonValue): boolean {
  return value !== false && value !== null;
}

export function arrayOf(value: JsonValue): JsonValue[] {
  if (!Array.isArray(value)) throw new NeedsRealJq();
  return value;
}

export function textOf(value: JsonValue, scope: Scope): string {
  if (typeof value !== "string") throw new NeedsRealJq();
  charge(scope, value.length / BULK);
  return value;
}

export function itemsOf(value: JsonValue, scope: Scope): JsonValue[] {
  if (!isJsonObject(value)) {
    charge(scope, arrayOf(value).length);
    return arrayOf(value);
  }
  return keysOf(value, scope).map((key) => value[key] ?? null);
}

export function sliceOf(
  value: JsonValue,
  { from, to }: { from: number | undefined; to: number | undefined },
  scope: Scope,
): JsonValue {
  if (value === null) return null;
  if (typeof value !== "string") {
    const items = arrayOf(value).slice(from, to);
    charge(scope, items.length / BULK);
    return items;
  }
  if (lengthOf(value, scope) === value.length) return value.slice(from, to);
  charge(scope, value.length);
  return Array.from(value).slice(from, to).join("");
}

function lengthOf(value: JsonValue, scope: Scope): number {
  if (value === null) return 0;
  if (typeof value === "number") return Math.abs(value);
  if (isJsonObject(value)) return keysOf(value, scope).length;
  return typeof value === "string" ? countCharacters(textOf(value, scope)) : arrayOf(value).length;
}

/** Adds from left to right, as jq does, since the order decides how decimals are rounded. */
function sumOf(values: JsonValue[], scope: Scope): JsonValue {
  charge(scope, values.length / ADDITIONS);
  const terms = values.filter((value) => value !== null);
  const [first = null] = terms;
  if (terms.length <= 1) return first;
  if (typeof first === "string") return terms.map((term) => textOf(term, scope)).join("");
  if (Array.isArray(first)) return terms.flatMap((term) => itemsOf(arrayOf(term), scope));
  return exact(numberOf(terms.reduce((sum, term) => numberOf(sum) + numberOf(term))));
}

function numberOf(value: JsonValue): number {
  if (isSpelt(value)) return doubleOf(value);
  if (typeof value !== "number") throw new NeedsRealJq();
  return value;
}

/** jq has its own ways to print a huge result, and it refuses to divide by zero. */
function exact(result: number): number {
  if (!(Math.abs(result) <= Number.MAX_SAFE_INTEGER)) throw new NeedsRealJq();
  return result;
}
