// What differs between two values. Rows are matched by a key, so that their order does not matter.
import {
  isContainer,
  isJsonObject,
  isNumber,
  jqKey,
  type JsonObject,
  type JsonValue,
  objectOf,
  stringifyJson,
} from "@mcp-sluice/internal/json";
import { isIdName } from "../profile/paths.js";
import { mainRows, pathText, withRows } from "../result/rows.js";

const MAX_KEY_DEPTH = 3;
const MAX_CANDIDATES = 40;
const MAX_PAIRED = 8;

/** The fields that together tell the rows apart. Each is the steps that lead to it. */
type Key = string[][];

interface Choice {
  key: Key;
  score: number;
  matched: number;
}

interface Matching {
  key: Key | undefined;
  pairs: [JsonValue, JsonValue][];
  added: JsonValue[];
  removed: JsonValue[];
  isReordered: boolean;
}

export type DataChanges = {
  /** The rows' path, if they are not the whole. */
  path?: string;
  key?: string;
  same?: number;
  /** Rows that both have stand in another order. */
  reordered?: true;
  added?: JsonValue[];
  removed?: JsonValue[];
  changed?: JsonObject[];
  /** What changed outside the rows, by path. */
  fields?: JsonObject;
};

/** `ofTexts` may give a shorter account of how two strings differ than both of them whole. */
export function compareData(
  before: JsonValue,
  after: JsonValue,
  ofTexts: (from: string, to: string) => JsonValue | undefined,
): DataChanges {
  function* changesIn(
    from: JsonValue | undefined,
    to: JsonValue | undefined,
    path: string,
  ): Generator<[string, JsonValue]> {
    if (isJsonObject(from) && isJsonObject(to)) {
      for (const key of new Set([...Object.keys(from), ...Object.keys(to)])) {
        yield* changesIn(own(from, key), own(to, key), `${path}.${jqKey(key)}`);
      }
    } else if (from === undefined || to === undefined) {
      yield [path, from === undefined ? { added: to ?? null } : { removed: from }];
    } else if (from === to || identity(from) === identity(to)) {
      return;
    } else if (Array.isArray(from) && Array.isArray(to)) {
      const { key = [], pairs, added, removed } = match(from, to);
      const inner = pairs.flatMap(([old, now]) => [
        ...changesIn(old, now, `${path}[${labelOf(now, key)}]`),
      ]);
      yield* inner;
      const lists = { ...(added.length > 0 && { added }), ...(removed.length > 0 && { removed }) };
      const hasLists = added.length + removed.length > 0;
      if (hasLists || inner.length === 0) {
        yield [path || ".", hasLists ? lists : { reordered: true }];
      }
    } else {
      const told =
        typeof from === "string" && typeof to === "string" ? ofTexts(from, to) : undefined;
      yield [path || ".", told ?? { from, to }];
    }
  }

  const found = [mainRows(after), mainRows(before)].find((rows) => rows !== undefined);
  const [from, to] = [before, after].map((value) => found && valueAt(value, found.path));
  if (!found || !Array.isArray(from) || !Array.isArray(to)) {
    return { fields: objectOf([...changesIn(before, after, "")]) };
  }
  const { path } = found;
  const { key = [], pairs, added, removed, isReordered } = match(from, to);
  const changed = pairs.flatMap(([old, now]) => {
    const changes = [...changesIn(old, now, "")];
    const names = key.map((steps): [string, JsonValue] => [
      pathText(steps),
      valueAt(now, steps) ?? null,
    ]);
    const withoutDot = ([name, value]: [string, JsonValue]): [string, JsonValue] => [
      name.slice(1),
      value,
    ];
    return changes.length > 0 ? [objectOf([...names, ...changes].map(withoutDot))] : [];
  });
  const fields = [...changesIn(withRows(before, path, []), withRows(after, path, []), "")];
  return {
    ...(path.length > 0 && { path: pathText(path) }),
    key: key.map(pathText).join(", ") || "the whole row",
    same: pairs.length - changed.length,
    ...(isReordered && { reordered: true }),
    added,
    removed,
    changed,
    ...(fields.length > 0 && { fields: objectOf(fields) }),
  };
}

function match(from: JsonValue[], to: JsonValue[]): Matching {
  const key = findKey(from, to);
  const keyOf = (row: JsonValue): string => (key ? keyText(row, key) : identity(row));
  const waiting = new Map<string, number[]>();
  // The places are listed backwards, so that equal rows are paired in their order.
  for (let place = from.length - 1; place >= 0; place--) {
    const text = keyOf(from[place] ?? null);
    const places = waiting.get(text);
    if (places) places.push(place);
    else waiting.set(text, [place]);
  }
  const matching: Matching = { key, pairs: [], added: [], removed: [], isReordered: false };
  let last = -1;
  const paired = new Set<number>();
  for (const row of to) {
    const place = waiting.get(keyOf(row))?.pop();
    if (place === undefined) matching.added.push(row);
    else matching.pairs.push([from[place] ?? null, row]);
    paired.add(place ?? -1);
    if (place !== undefined) {
      [matching.isReordered, last] = [matching.isReordered || place < last, place];
    }
  }
  matching.removed = from.filter((_, place) => !paired.has(place));
  return matching;
}

/** One field, or else two, that no two rows of a list share, and by which the most rows find a match. */
function findKey(from: JsonValue[], to: JsonValue[]): Key | undefined {
  if (from.length === 0 || !from.every(isJsonObject) || !to.every(isJsonObject)) return undefined;
  const fields = [...scalarPaths(to[0] ?? null, [])].slice(0, MAX_CANDIDATES);
  const distinctKeys = (rows: JsonValue[], key: Key): Set<string> | undefined => {
    const seen = new Set<string>();
    return rows.every((row) => seen.size < seen.add(keyText(row, key)).size) ? seen : undefined;
  };
  const best = (keys: Key[]): Choice | undefined => {
    let found: Choice | undefined;
    for (const key of keys) {
      const old = distinctKeys(from, key);
      const now = old && distinctKeys(to, key);
      const matched = [...(now ?? [])].filter((text) => old?.has(text)).length;
      // An id wins over another field unless it matches far fewer rows.
      const score =
        matched * (key.some((steps) => isIdName(steps.at(-1)) || steps.at(-1) === "name") ? 2 : 1);
      if (score > (found?.score ?? 0)) found = { key, score, matched };
    }
    return found;
  };
  const first = fields.slice(0, MAX_PAIRED);
  const twos = first.flatMap((one, place) => first.slice(0, place).map((other) => [other, one]));
  const isAmount = (steps: string[]): boolean =>
    !isIdName(steps.at(-1)) &&
    !/^(?:year|port|line)$/i.test(steps.at(-1) ?? "") &&
    isNumber(valueAt(to[0], steps));
  // An amount can tell rows apart by chance, so it is the last choice.
  const singles = fields.map((steps) => [steps]);
  const withoutAmounts = (keys: Key[]): Key[] => keys.filter((key) => !key.some(isAmount));
  const single = best(withoutAmounts(singles));
  if (
    single &&
    (single.score > single.matched || single.matched === Math.min(from.length, to.length))
  ) {
    return single.key;
  }
  // A field such as a time tells rows apart too, but loses each row in which it has changed.
  const double = best(withoutAmounts(twos)) ?? best(twos);
  const chosen = (double?.matched ?? 0) > (single?.matched ?? 0) ? double : single;
  return (chosen ?? best(singles))?.key;
}

function* scalarPaths(value: JsonValue, steps: string[]): Generator<string[]> {
  if (!isJsonObject(value) || steps.length >= MAX_KEY_DEPTH) return;
  const entries = Object.entries(value);
  for (const [key, item] of entries) {
    if (typeof item === "string" || isNumber(item)) yield [...steps, key];
  }
  for (const [key, item] of entries) yield* scalarPaths(item, [...steps, key]);
}

function keyText(row: JsonValue, key: Key): string {
  return key.map((steps) => identity(valueAt(row, steps) ?? null)).join();
}

function labelOf(row: JsonValue, key: Key): string {
  return key
    .map((steps) => `${pathText(steps)}=${stringifyJson(valueAt(row, steps) ?? null)}`)
    .join(", ");
}

function valueAt(value: JsonValue | undefined, steps: string[]): JsonValue | undefined {
  return steps.reduce(
    (holder, key) => (isJsonObject(holder) ? own(holder, key) : undefined),
    value,
  );
}

function own(object: JsonObject, key: string): JsonValue | undefined {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}

/** The same for values that jq calls equal, whatever the order of their keys or the spelling of a number. */
function identity(value: JsonValue): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (!isContainer(value)) {
    return isNumber(value) ? plainNumber(String(value)) : String(value);
  }
  if (Array.isArray(value)) return `[${value.map(identity).join()}]`;
  const fields = Object.entries(value).map(
    ([key, item]) => `${JSON.stringify(key)}:${identity(item)}`,
  );
  return `{${fields.sort().join()}}`;
}

/** A number with more digits than a double holds is compared as it was written. */
function plainNumber(written: string): string {
  return written.length <= 15
    ? String(Number(written))
    : written.replace(/(?:\.0*|(\.\d*[1-9])0+)$/, "$1");
}

/** Such as "2 rows changed, 1 added and 0 removed, by .id". */
export function countChangedRows({
  key,
  reordered,
  added = [],
  removed = [],
  changed = [],
  fields = {},
}: DataChanges): string {
  const others = Object.keys(fields).length;
  const rows =
    key &&
    `${changed.length} rows changed, ${added.length} added and ${removed.length} removed, by ${key}${reordered ? ", in another order" : ""}`;
  return [rows, others > 0 && `${others} ${key ? "other " : ""}fields`].filter(Boolean).join("; ");
}
