// A Python literal, as `repr` prints the rows of a query. It is parsed, and never evaluated.
import {
  type JsonValue,
  MAX_DEPTH,
  numberFrom,
  objectOf,
  stringifyJson,
} from "@mcp-sluice/internal/json";
import { lineAt } from "@mcp-sluice/internal/text";
import { readInBrackets } from "./brackets.js";
import { NON_FINITE_NOTE } from "./json.js";
import { isoOfStamp, isoText } from "./python-times.js";
import { type Reading, unreadable } from "./reader.js";

const SAMPLE_LENGTH = 16 * 1024;
const ONLY_IN_PYTHON = /[[{(]\s*(?:'|[\w.]*\()|[:,[(] ?(?:None|True|False)[,}\])]/;

const SPACE = /\s*/y;
const NUMBER = /-?\d+(?:\.\d+)?(?:e[+-]?\d+)?/y;
const NAME = /-?[A-Za-z_][\w.]*/y;
const KEYWORD = /([A-Za-z_]\w*)=/y;
const STRING_START = /[bu]?(['"])/y;
const STRING_PART = /[^'"\\\n]+|\\[^]/y;
const OPAQUE = /<[^<>\n]*>/y;
const ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|U(000[\da-f]{5}|0010[\da-f]{4})|([^]))/g;

const ESCAPED: Record<string, string> = {
  n: "\n",
  r: "\r",
  t: "\t",
  "\\": "\\",
  "'": "'",
  '"': '"',
};
const CONSTANTS = new Map<string, JsonValue>([
  ["None", null],
  ["True", true],
  ["False", false],
  ["np.True_", true],
  ["np.False_", false],
  ["NaT", null],
]);
const NON_FINITE = new Map<string, JsonValue>([
  ["nan", null],
  ["inf", Number.MAX_VALUE],
  ["-inf", -Number.MAX_VALUE],
]);

class NotPython extends Error {}

interface Arguments {
  positional: JsonValue[];
  named: [string, JsonValue][];
}

export function findPython(text: string, isNamed: boolean): Reading {
  // JSON with a comma too many is valid Python too, but it is broken JSON.
  if (!isNamed && !ONLY_IN_PYTHON.test(text.slice(0, SAMPLE_LENGTH))) return {};
  const startsLikeOne = /^\s*[[{(]/.test(text);
  const whole = startsLikeOne || isNamed ? readPython(text) : {};
  if (whole.value !== undefined) return whole;
  const inside = readInBrackets(text, readPython);
  if (inside.value !== undefined) return inside;
  return isNamed || /^\s*[[{(]+\s*(?:'|\w+\()/.test(text) ? whole : {};
}

function readPython(text: string): Reading {
  let index = 0;
  let note: string | undefined;

  function match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = index;
    const found = pattern.exec(text);
    if (found) index = pattern.lastIndex;
    return found;
  }
  function take(character: string): boolean {
    if (text[index] !== character) match(SPACE);
    if (text[index] !== character) return false;
    index++;
    return true;
  }
  function readItems(closer: string, readItem: () => void): void {
    while (!take(closer)) {
      readItem();
      if (take(closer)) return;
      if (!take(",")) throw new NotPython(`"," or "${closer}" is missing`);
    }
  }

  function readValue(depth: number): JsonValue {
    if (depth >= MAX_DEPTH) {
      throw new NotPython(`it is nested past the limit of ${MAX_DEPTH} levels`);
    }
    match(SPACE);
    const start = index;
    const closer = take("[") ? "]" : take("(") && ")";
    if (closer) {
      const items: JsonValue[] = [];
      readItems(closer, () => items.push(readValue(depth + 1)));
      return items;
    }
    if (take("{")) return readBraces(depth);
    const opening = match(STRING_START);
    if (opening) {
      const string = readString(opening[1] ?? "'");
      // Bytes need not be text, so they stay as Python spelt them.
      return opening[0].startsWith("b") ? text.slice(start, index) : string;
    }
    const number = match(NUMBER)?.[0];
    if (number) return numberFrom(number);
    if (match(OPAQUE)) return text.slice(start, index);

    const name = match(NAME)?.[0] ?? "";
    if (NON_FINITE.has(name)) note = NON_FINITE_NOTE;
    const constant = CONSTANTS.has(name) ? CONSTANTS.get(name) : NON_FINITE.get(name);
    if (constant !== undefined) return constant;
    if (name && text[index] === "(") {
      const given = readArguments(depth);
      return valueOfCall(name.split(".").at(-1) ?? "", given) ?? text.slice(start, index);
    }
    // A bare name is a member of an enum, or an argument such as the one in `dtype=int32`.
    if (name.includes(".") || (name && text[start - 1] === "=")) return name;
    index = start;
    throw new NotPython("no literal starts there");
  }

  /** A dict, or a set, which becomes a list. */
  function readBraces(depth: number): JsonValue {
    const [keys, values]: [JsonValue[], JsonValue[]] = [[], []];
    readItems("}", () => {
      keys.push(readValue(depth + 1));
      if (take(":")) values.push(readValue(depth + 1));
    });
    if (values.length === 0 && keys.length > 0) return keys;
    if (values.length !== keys.length) throw new NotPython('":" is missing');
    return dictOf(keys.map((key, place) => [key, values[place] ?? null]));
  }

  function readArguments(depth: number): Arguments {
    const given: Arguments = { positional: [], named: [] };
    take("(");
    readItems(")", () => {
      match(SPACE);
      const name = match(KEYWORD)?.[1];
      if (name) given.named.push([name, readValue(depth + 1)]);
      else given.positional.push(readValue(depth + 1));
    });
    return given;
  }

  function readString(quote: string): string {
    const start = index;
    while (text[index] !== quote) {
      if (text[index] === "'" || text[index] === '"') index++;
      else if (!match(STRING_PART)) throw new NotPython("a string is not closed");
    }
    const unescape = (whole: string, x?: string, u?: string, U?: string, other = ""): string => {
      const hex = x ?? u ?? U;
      return hex ? String.fromCodePoint(Number.parseInt(hex, 16)) : (ESCAPED[other] ?? whole);
    };
    return text.slice(start, index++).replace(ESCAPE, unescape).toWellFormed();
  }

  try {
    const value = readValue(0);
    match(SPACE);
    if (index < text.length) throw new NotPython("more follows the value");
    return { value, note };
  } catch (error) {
    if (!(error instanceof NotPython)) throw error;
    const column = index - text.lastIndexOf("\n", index - 1);
    return unreadable(
      "Python literal",
      lineAt(text, index),
      `${error.message} at column ${column}`,
    );
  }
}

function dictOf(entries: [JsonValue, JsonValue][]): JsonValue {
  const nameOf = (key: JsonValue): string => (typeof key === "string" ? key : stringifyJson(key));
  const object = objectOf(entries.map(([key, value]) => [nameOf(key), value]));
  if (Object.keys(object).length < entries.length) {
    throw new NotPython("two keys are the same as text");
  }
  return object;
}

/** What the usual classes of a database driver stand for. Any other call stays as it was written. */
function valueOfCall(name: string, { positional, named }: Arguments): JsonValue | undefined {
  const [only] = positional.length === 1 && named.length === 0 ? positional : [];
  if (/^(?:date|time|datetime)$/.test(name)) return isoText(name, positional, named);
  if (name === "Decimal" && typeof only === "string") {
    return /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:E[+-]?\d+)?$/i.test(only) ? numberFrom(only) : only;
  }
  if (name === "Timestamp" && typeof positional[0] === "string") return isoOfStamp(positional[0]);
  if (name === "set" && positional.length === 0) return [];
  if (/^(?:UUID|ObjectId|frozenset|u?int\d+|float\d+|str_)$/.test(name)) return only;
  if (/^(?:OrderedDict|RealDictRow)$/.test(name)) {
    if (!Array.isArray(only)) return only;
    return only.every(Array.isArray)
      ? dictOf(only.map(([key, value]) => [key ?? null, value ?? null]))
      : undefined;
  }
  // A named tuple or a data class.
  return /^[A-Z]/.test(name) && positional.length === 0 && named.length > 0
    ? dictOf(named)
    : undefined;
}
