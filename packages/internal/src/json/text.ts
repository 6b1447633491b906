import { isSpelt } from "./number.js";
import { oddSpans, parseKeeping } from "./tagged.js";
import { isContainer, isJsonObject, type JsonValue, MAX_DEPTH, toJsonValue } from "./value.js";

// A number that JSON.parse may round to another integer, or overflow to Infinity.
const MAY_LOSE_VALUE = /(?:^|[:,[\s])-?\d(?:\d{15}|[\d.]{0,40}[eE]\+?\d{3})/;
// A long text that starts with such numbers is spared a parse that would be thrown away.
const WORTH_SAMPLING = 256 * 1024;
const SAMPLE_LENGTH = 16 * 1024;
const ESCAPED_SURROGATE = /\\u[dD][89a-fA-F]/;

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
  const losesValue = (token: string): boolean =>
    /^-?[1-9]\d*$/.test(token) || Math.abs(Number(token)) === Infinity;
  const spans = oddSpans(text).filter(([start, end]) => losesValue(text.slice(start, end)));
  return parseKeeping(text, spans, (number) => (isSpelt(number) ? number.valueOf() : number));
}

/** The same, and numbers keep their spelling and keys their order, as in jq. */
export function parseAsWritten(text: string): JsonValue {
  const spans = oddSpans(text);
  return spans.length === 0 ? parseJson(text) : parseKeeping(text, spans);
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
