import { countCharacters } from "../text/cut.js";

export interface TextPosition {
  line: number;
  column: number;
}

type Expecting = "value" | "value or ]" | "key" | "key or }" | ":" | ", or end";

const WHITESPACE = /[ \t\r\n]*/y;
const SCALAR = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y;
// Values may follow one another, but 2026-03-01 is not five numbers.
const LONE_SCALAR = /* @__PURE__ */ new RegExp(`(?:${SCALAR.source})(?![\\w.+-])`, "y");
// oxlint-disable-next-line no-control-regex -- JSON forbids these characters inside strings
const STRING_PART = /[^"\\\u0000-\u001f]+|\\["\\/bfnrt]|\\u[\da-fA-F]{4}/y;

export interface JsonScan {
  /** Where each complete top-level value ends. */
  ends: number[];
  /** Where the text stops being JSON, if it does. */
  error?: TextPosition;
}

/** Checks a sequence of JSON values. `JSON.parse` takes only one, and often names no position. */
export function scanJson(text: string): JsonScan {
  const ends: number[] = [];
  const index = findError(text, ends);
  if (index === undefined) return { ends };
  const lines = text.slice(0, index).split("\n");
  return { ends, error: { line: lines.length, column: countCharacters(lines.at(-1) ?? "") + 1 } };
}

function findError(text: string, ends: number[]): number | undefined {
  const closers: string[] = [];
  let expecting: Expecting = "value";
  let index = 0;

  const skip = (pattern: RegExp): boolean => {
    pattern.lastIndex = index;
    if (!pattern.test(text)) return false;
    index = pattern.lastIndex;
    return true;
  };
  const take = (character: string | undefined): boolean => {
    if (text[index] !== character) return false;
    index++;
    return true;
  };
  const takeString = (): boolean => {
    if (!take('"')) return false;
    while (skip(STRING_PART));
    return take('"');
  };
  const afterValue = (): Expecting => {
    if (closers.length > 0) return ", or end";
    ends.push(index);
    return "value";
  };

  const step = (state: Expecting): Expecting | undefined => {
    if (state.includes(" or ") && take(closers.at(-1))) {
      closers.pop();
      return afterValue();
    }
    if (state === ":") return take(":") ? "value" : undefined;
    if (state === ", or end") {
      if (!take(",")) return undefined;
      return closers.at(-1) === "}" ? "key" : "value";
    }
    if (state.startsWith("key")) return takeString() ? ":" : undefined;
    if (take("{")) {
      closers.push("}");
      return "key or }";
    }
    if (take("[")) {
      closers.push("]");
      return "value or ]";
    }
    const scalar = closers.length > 0 ? SCALAR : LONE_SCALAR;
    return skip(scalar) || takeString() ? afterValue() : undefined;
  };

  for (skip(WHITESPACE); index < text.length; skip(WHITESPACE)) {
    const next = step(expecting);
    if (next === undefined) return index;
    expecting = next;
  }
  return closers.length > 0 ? text.trimEnd().length : undefined;
}
