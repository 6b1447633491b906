import { randomUUID } from "node:crypto";
import { isJsonObject, type JsonValue, MAX_DEPTH, toJsonValue } from "./value.js";

// A number that JSON.parse may round to another integer, or overflow to Infinity.
const MAY_LOSE_VALUE = /(?:^|[:,[\s])-?\d(?:\d{15}|[\d.]{0,40}[eE]\+?\d{3})/;
// A long text that starts with such numbers is spared a parse that would be thrown away.
const WORTH_SAMPLING = 256 * 1024;
const SAMPLE_LENGTH = 16 * 1024;
const ESCAPED_SURROGATE = /\\u[dD][89a-fA-F]/;
const QUOTE_OR_NUMBER = /"|-?\d[\d.eE+-]*/g;
const INTEGER = /^-?[1-9]\d*$/;
const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;

/**
 * `JSON.parse` that keeps integers past 2^53 as bigints. Throws a `SyntaxError` for broken JSON,
 * and a `ToolError` past the depth limit.
 */
export function parseJson(text: string): JsonValue {
  // Looking at the parsed numbers is far cheaper than searching all the text for long ones.
  if (text.length <= WORTH_SAMPLING || !MAY_LOSE_VALUE.test(text.slice(0, SAMPLE_LENGTH))) {
    const parsed: JsonValue = JSON.parse(text);
    const mayHoldLoneSurrogate =
      (text.includes("\\u") && ESCAPED_SURROGATE.test(text)) || !text.isWellFormed();
    if (isExactAndShallow(parsed, 0)) return mayHoldLoneSurrogate ? toJsonValue(parsed) : parsed;
    if (!MAY_LOSE_VALUE.test(text)) return toJsonValue(parsed);
  }
  const tag = randomUUID();
  return reviveIntegers(toJsonValue(JSON.parse(quoteLongIntegers(text, tag))), tag);
}

/** Whether no number may have been rounded, and the value is within the limit on depth. */
function isExactAndShallow(value: JsonValue | undefined, depth: number): boolean {
  if (typeof value === "number") return Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  if (typeof value !== "object" || value === null) return true;
  if (depth >= MAX_DEPTH) return false;
  if (Array.isArray(value)) return value.every((item) => isExactAndShallow(item, depth + 1));
  for (const key in value) if (!isExactAndShallow(value[key], depth + 1)) return false;
  return true;
}

/** Minified JSON, with bigints as bare digits. */
export function stringifyJson(value: JsonValue): string {
  try {
    return JSON.stringify(value);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
  }
  return writeWithBigints(value);
}

// Node 20 has no JSON.rawJSON.
function writeWithBigints(value: JsonValue): string {
  if (typeof value === "bigint") return String(value);
  if (Array.isArray(value)) return `[${value.map(writeWithBigints).join(",")}]`;
  if (!isJsonObject(value)) return JSON.stringify(value);
  const members = Object.entries(value).map(
    ([key, item]) => `${JSON.stringify(key)}:${writeWithBigints(item)}`,
  );
  return `{${members.join(",")}}`;
}

function quoteLongIntegers(text: string, tag: string): string {
  const tokens = new RegExp(QUOTE_OR_NUMBER);
  const parts: string[] = [];
  let copied = 0;
  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    if (match[0] === '"') {
      tokens.lastIndex = endOfString(text, match.index);
      continue;
    }
    const replacement = exactForm(match[0], tag);
    // Quoting a number that stands where a key should would turn broken JSON into valid JSON.
    if (replacement === undefined || isFollowedByColon(text, tokens.lastIndex)) continue;
    parts.push(text.slice(copied, match.index), replacement);
    copied = tokens.lastIndex;
  }
  return parts.join("") + text.slice(copied);
}

function exactForm(literal: string, tag: string): string | undefined {
  const value = Number(literal);
  if (Number.isSafeInteger(value)) return undefined;
  if (INTEGER.test(literal)) return `"${tag}${literal}"`;
  // As in jq, a number too large for a double becomes the largest one.
  const overflows = !Number.isFinite(value) && NUMBER.test(literal);
  return overflows ? String(Math.sign(value) * Number.MAX_VALUE) : undefined;
}

function isFollowedByColon(text: string, index: number): boolean {
  const colon = /\s*:/y;
  colon.lastIndex = index;
  return colon.test(text);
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

function reviveIntegers(value: JsonValue, tag: string): JsonValue {
  if (typeof value === "string") {
    return value.startsWith(tag) ? BigInt(value.slice(tag.length)) : value;
  }
  if (Array.isArray(value)) return value.map((item) => reviveIntegers(item, tag));
  if (isJsonObject(value)) {
    for (const [key, item] of Object.entries(value)) value[key] = reviveIntegers(item, tag);
  }
  return value;
}
