// The long strings inside a value. Each can be read like a result of its own, under an id that is
// the value's id and the places of the steps that lead to it, such as `abc_1_0`.
import { isContainer, jqKey, type JsonValue } from "@mcp-sluice/internal/json";
import { sizeOf } from "./size.js";

export const LONG_STRING = 1000;

// A list longer than this is rows, of which no single string is the main thing.
const MAX_SEARCHED_ITEMS = 50;

export interface Part<Value extends JsonValue = JsonValue> {
  value: Value;
  /** For jq. Empty for the whole value. */
  path: string;
  /** The place of each step among its siblings. */
  steps: number[];
  /** The array or object that holds it. */
  holder?: JsonValue;
}

export function wholePart(value: JsonValue): Part {
  return { value, path: "", steps: [] };
}

export function* childrenOf({ value, path, steps }: Part): Generator<Part> {
  if (!isContainer(value)) return;
  const entries = Array.isArray(value) ? value.entries() : Object.entries(value);
  let place = 0;
  for (const [key, child] of entries) {
    const step = typeof key === "number" ? `${path ? "" : "."}[${key}]` : `.${jqKey(key)}`;
    yield { value: child, path: path + step, steps: [...steps, place++], holder: value };
  }
}

/** Every string of at least this length, in any list of at most `maxItems`. */
export function* stringsIn(
  part: Part,
  minLength: number,
  maxItems = Infinity,
): Generator<Part<string>> {
  const { value } = part;
  if (typeof value === "string") {
    if (value.length >= minLength) yield { ...part, value };
    return;
  }
  if (!isContainer(value)) return;
  if ((Array.isArray(value) ? value : Object.keys(value)).length > maxItems) return;
  for (const child of childrenOf(part)) yield* stringsIn(child, minLength, maxItems);
}

/** The few strings that together are most of a value, such as the logs of some jobs. */
export function mainStrings(
  value: JsonValue,
  most: number,
  minLength = LONG_STRING,
): Part<string>[] {
  if (Array.isArray(value) && value.length > MAX_SEARCHED_ITEMS) return [];
  const all = [...stringsIn(wholePart(value), minLength, MAX_SEARCHED_ITEMS)];
  const longest = all.toSorted((a, b) => b.value.length - a.value.length).slice(0, most);
  const length = longest.reduce((sum, part) => sum + part.value.length, 0);
  return sizeOf(value, length * 2) <= length * 2
    ? all.filter((part) => longest.includes(part))
    : [];
}

/** The one string that is most of a value. */
export function mainString(value: JsonValue): Part<string> | undefined {
  return mainStrings(value, 1, 1)[0];
}

export function partId(id: string, steps: readonly number[]): string {
  return [id, ...steps].join("_");
}

export function splitPartId(given: string): { id: string; steps: number[] } {
  const [, id = given, steps = ""] = /^([^_]+)((?:_\d+)+)$/.exec(given) ?? [];
  return { id, steps: steps.split("_").slice(1).map(Number) };
}

export function partAt(
  value: JsonValue | undefined,
  [step, ...rest]: number[],
): JsonValue | undefined {
  if (step === undefined) return value;
  if (!isContainer(value)) return undefined;
  return partAt((Array.isArray(value) ? value : Object.values(value))[step], rest);
}

/** A value with more long strings than this is data, and is not mapped or searched as texts. */
export const MAX_MAIN_STRINGS = 6;
