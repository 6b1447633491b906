// Whatever JSON.parse would round, respell or reorder gets past it as a string that starts with a tag.
import { randomUUID } from "node:crypto";
import { type JsonNumber, numberFrom } from "./number.js";
import { isIntegerKey, objectOf } from "./object.js";
import { isJsonObject, type JsonValue, toJsonValue } from "./value.js";

// A run of punctuation, strings and short numbers, all of which JSON.parse leaves as they are. The
// repeats are bounded, since each takes room on the stack.
const HARMLESS =
  /(?:[^"\d-]+|"(?!\d{1,10}"\s*:)[^"\\]*(?:\\.[^"\\]*){0,50}"|(?:-?[1-9]\d{0,8}|0)(?:\.\d{0,5}[1-9])?(?![\d.eE])){1,500}/y;
const LIKE_NUMBER = /[\d.eE+-]+/y;
const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;
const COLON = /\s*:/y;
// The tag is short, since a text may need millions of them.
const SHORT_TAG = "~:";
const MAY_HOLD_SHORT_TAG = /"(?:~[:\\]|\\u007e)/i;
const MAX_DOUBLE_LENGTH = 30;

/** The start and the end of a key or a number that needs a tag. */
type Span = [number, number];

/** The integer keys of a text, and those of its numbers that a plain `number` would not print back. */
export function oddSpans(text: string): Span[] {
  const spans: Span[] = [];
  const endOf = (pattern: RegExp, from: number): number | undefined => {
    pattern.lastIndex = from;
    return pattern.test(text) ? pattern.lastIndex : undefined;
  };
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = endOf(HARMLESS, start) ?? start;
    if (end > start) continue;
    const isString = text[start] === '"';
    end = isString ? endOfString(text, start) : (endOf(LIKE_NUMBER, start) ?? start + 1);
    const token = text.slice(start, end);
    const isOdd = isString ? isIntegerKey(token.slice(1, -1)) : isOddNumber(token);
    // Quoting a number that stands where a key should would turn broken JSON into valid JSON.
    if (isOdd && isString === (endOf(COLON, end) !== undefined)) spans.push([start, end]);
  }
  return spans;
}

function isOddNumber(token: string): boolean {
  if (!NUMBER.test(token)) return false;
  return token.length > MAX_DOUBLE_LENGTH || typeof numberFrom(token) !== "number";
}

/** `convert` gets each of the numbers among the spans. */
export function parseKeeping(
  text: string,
  spans: Span[],
  convert = (number: JsonNumber): JsonValue => number,
): JsonValue {
  const tag = MAY_HOLD_SHORT_TAG.test(text) ? randomUUID() : SHORT_TAG;
  const parts = spans.map(([start, end], place) => {
    const inner = text[start] === '"' ? text.slice(start + 1, end - 1) : text.slice(start, end);
    return `${text.slice(spans[place - 1]?.[1] ?? 0, start)}"${tag}${inner}"`;
  });
  parts.push(text.slice(spans.at(-1)?.[1] ?? 0));
  return revive(toJsonValue(JSON.parse(parts.join(""))), tag, convert);
}

function endOfString(text: string, opening: number): number {
  let quote = text.indexOf('"', opening + 1);
  while (quote !== -1) {
    let backslashes = 0;
    while (text[quote - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
    quote = text.indexOf('"', quote + 1);
  }
  return text.length;
}

function revive(
  value: JsonValue,
  tag: string,
  convert: (number: JsonNumber) => JsonValue,
): JsonValue {
  if (typeof value === "string") {
    return value.startsWith(tag) ? convert(numberFrom(value.slice(tag.length))) : value;
  }
  if (Array.isArray(value)) return value.map((item) => revive(item, tag, convert));
  if (!isJsonObject(value)) return value;
  let hasTaggedKey = false;
  for (const key in value) {
    hasTaggedKey ||= key.startsWith(tag);
    const item = value[key] ?? null;
    const revived = revive(item, tag, convert);
    if (revived !== item) value[key] = revived;
  }
  const untagged = (key: string): string => (key.startsWith(tag) ? key.slice(tag.length) : key);
  return hasTaggedKey
    ? objectOf(Object.entries(value).map(([key, item]) => [untagged(key), item]))
    : value;
}
