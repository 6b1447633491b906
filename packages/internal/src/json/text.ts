import { randomUUID } from "node:crypto";
import { isSpelt, numberFrom } from "./number.js";
import { isIntegerKey, objectOf } from "./object.js";
import { isContainer, isJsonObject, type JsonValue, MAX_DEPTH, toJsonValue } from "./value.js";

// A number that JSON.parse may round to another integer, or overflow to Infinity.
const MAY_LOSE_VALUE = /(?:^|[:,[\s])-?\d(?:\d{15}|[\d.]{0,40}[eE]\+?\d{3})/;
// A long text that starts with such numbers is spared a parse that would be thrown away.
const WORTH_SAMPLING = 256 * 1024;
const SAMPLE_LENGTH = 16 * 1024;
// What JSON.parse may respell or reorder. Apart, these are much quicker than as one pattern.
const MAY_BE_RESPELT = [
  /\.(?:\d*0|\d{6}\d*)\s*(?:[,\]}]|$)/,
  /\d[eE][+-]?\d+\s*(?:[,\]}]|$)/,
  /\d{9}\.\d+\s*(?:[,\]}]|$)/,
  /-0\s*(?:[,\]}]|$)/,
  /"\d{1,10}"\s*:/,
];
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
  return parseTagged(text, false);
}

/** The same, and numbers keep their spelling and keys their order, as in jq. */
export function parseAsWritten(text: string): JsonValue {
  const isPlain = !MAY_BE_RESPELT.some((pattern) => pattern.test(text));
  return isPlain ? parseJson(text) : parseTagged(text, true);
}

/** Whatever JSON.parse would change gets past it as a string that starts with a tag. */
function parseTagged(text: string, asWritten: boolean): JsonValue {
  // The tag is short, since a text may need millions of them.
  let tag = "~:";
  if (text.includes(`"${tag}`) || /"(?:~\\|\\u007e)/i.test(text)) tag = randomUUID();
  const tagged = withTags(text, tag, asWritten);
  const value = toJsonValue(JSON.parse(tagged));
  return tagged === text ? value : revive(value, tag);
}

/** Whether no number may have been rounded, and the value is within the limit on depth. */
function isExactAndShallow(value: JsonValue | undefined, depth: number): boolean {
  if (typeof value === "number") return Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  if (!isContainer(value)) return true;
  if (depth >= MAX_DEPTH) return false;
  if (Array.isArray(value)) return value.every((item) => isExactAndShallow(item, depth + 1));
  for (const key in value) if (!isExactAndShallow(value[key], depth + 1)) return false;
  return true;
}

/** Minified JSON, with every number as it was written. */
export function stringifyJson(value: JsonValue): string {
  try {
    return JSON.stringify(value);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
  }
  return writeExactly(value);
}

// Node 20 has no JSON.rawJSON.
function writeExactly(value: JsonValue): string {
  if (typeof value === "bigint" || isSpelt(value)) return String(value);
  if (Array.isArray(value)) return `[${value.map(writeExactly).join(",")}]`;
  if (!isJsonObject(value)) return JSON.stringify(value);
  const members = Object.entries(value).map(
    ([key, item]) => `${JSON.stringify(key)}:${writeExactly(item)}`,
  );
  return `{${members.join(",")}}`;
}

function withTags(text: string, tag: string, asWritten: boolean): string {
  const tokens = new RegExp(QUOTE_OR_NUMBER);
  const parts: string[] = [];
  let copied = 0;
  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    const [token] = match;
    let replacement: string | undefined;
    if (token === '"') {
      tokens.lastIndex = endOfString(text, match.index);
      const key =
        asWritten && text.charCodeAt(match.index + 1) <= 57
          ? text.slice(match.index + 1, tokens.lastIndex - 1)
          : "";
      if (isIntegerKey(key) && isFollowedByColon(text, tokens.lastIndex))
        replacement = `"${tag}${key}"`;
    } else {
      replacement = exactForm(token, tag, asWritten);
      // Quoting a number that stands where a key should would turn broken JSON into valid JSON.
      if (replacement !== undefined && isFollowedByColon(text, tokens.lastIndex)) continue;
    }
    if (replacement === undefined) continue;
    parts.push(text.slice(copied, match.index), replacement);
    copied = tokens.lastIndex;
  }
  return parts.join("") + text.slice(copied);
}

function exactForm(literal: string, tag: string, asWritten: boolean): string | undefined {
  if (asWritten) {
    const isPlain = literal.length < 16 && /^-?(?:[1-9]\d*|[1-9]\d*\.\d*[1-9])$/.test(literal);
    const isOdd =
      !isPlain &&
      NUMBER.test(literal) &&
      (literal.length > 400 || typeof numberFrom(literal) !== "number");
    return isOdd ? `"${tag}${literal}"` : undefined;
  }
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

function revive(value: JsonValue, tag: string): JsonValue {
  if (typeof value === "string") {
    return value.startsWith(tag) ? numberFrom(value.slice(tag.length)) : value;
  }
  if (Array.isArray(value)) return value.map((item) => revive(item, tag));
  if (!isJsonObject(value)) return value;
  let hasTaggedKey = false;
  for (const key in value) {
    hasTaggedKey ||= key.startsWith(tag);
    const item = value[key] ?? null;
    const revived = revive(item, tag);
    if (revived !== item) value[key] = revived;
  }
  const untagged = (key: string): string => (key.startsWith(tag) ? key.slice(tag.length) : key);
  return hasTaggedKey
    ? objectOf(Object.entries(value).map(([key, item]) => [untagged(key), item]))
    : value;
}
