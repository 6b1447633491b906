// jq's order: null, false, true, numbers, strings by code point, arrays, objects.
import {
  isJsonObject,
  isSpelt,
  type JsonNumber,
  type JsonObject,
  type JsonValue,
} from "@mcp-sluice/internal/json";
import { charge } from "../../../contract/meter.js";
import { keysOf, type Scope } from "./scope.js";
import { type Arrangement, NeedsRealJq } from "./syntax.js";

export function compare(a: JsonValue, b: JsonValue, scope: Scope): number {
  charge(scope, 1);
  if (typeof a === "number" && typeof b === "number") return a - b;
  if (typeof a === "string" && typeof b === "string") return compareText(a, b);
  if (isSpelt(a) || isSpelt(b)) {
    return compare(isSpelt(a) ? doubleOf(a) : a, isSpelt(b) ? doubleOf(b) : b, scope);
  }
  if (Array.isArray(a) && Array.isArray(b)) return compareArrays(a, b, scope);
  if (isJsonObject(a) && isJsonObject(b)) return compareObjects(a, b, scope);
  return rankOf(a) - rankOf(b);
}

/** jq compares and rounds numbers of more digits than a double holds in ways of its own. */
export function doubleOf(spelt: JsonNumber): number {
  if (!/^[-\d.]{1,16}$/.test(String(spelt))) throw new NeedsRealJq();
  return Number(spelt);
}

export function sortedKeys(object: JsonObject, scope: Scope): string[] {
  return keysOf(object, scope).sort((a, b) => compare(a, b, scope));
}

function rankOf(value: JsonValue): number {
  // Whether jq compares long integers exactly depends on where they came from.
  if (typeof value === "bigint") throw new NeedsRealJq();
  if (value === null) return 0;
  if (typeof value === "boolean") return value ? 2 : 1;
  if (typeof value === "number") return 3;
  if (typeof value === "string") return 4;
  return Array.isArray(value) ? 5 : 6;
}

function compareText(a: string, b: string): number {
  if (a === b) return 0;
  let index = 0;
  while (a.charCodeAt(index) === b.charCodeAt(index)) index++;
  // By UTF-16 units, as `<` goes, U+10000 would come before U+E000.
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}

function compareArrays(a: JsonValue[], b: JsonValue[], scope: Scope): number {
  const shared = Math.min(a.length, b.length);
  for (let index = 0; index < shared; index++) {
    const order = compare(a[index] ?? null, b[index] ?? null, scope);
    if (order !== 0) return order;
  }
  return a.length - b.length;
}

function compareObjects(a: JsonObject, b: JsonObject, scope: Scope): number {
  const keys = sortedKeys(a, scope);
  const valuesOf = (object: JsonObject): JsonValue[] => keys.map((key) => object[key] ?? null);
  return (
    compareArrays(keys, sortedKeys(b, scope), scope) ||
    compareArrays(valuesOf(a), valuesOf(b), scope)
  );
}

// Putting rows in order. Rows with the same plain key share a bucket, so few keys sort at once.

type KeyOf = (row: JsonValue, scope: Scope) => JsonValue;

interface Bucket {
  key: JsonValue;
  rows: JsonValue[];
}

export function arrange(
  how: Arrangement,
  keyOf: KeyOf,
  rows: JsonValue[],
  scope: Scope,
): JsonValue[] {
  charge(scope, rows.length);
  const buckets: Bucket[] = [];
  const result: JsonValue[] = [];
  rows.forEach(filling(buckets, how, keyOf, scope));
  buckets.sort(byKey(scope)).forEach(emptyingInto(result, how === "grouped", scope));
  return result;
}

function filling(
  buckets: Bucket[],
  how: Arrangement,
  keyOf: KeyOf,
  scope: Scope,
): (row: JsonValue) => void {
  if (how === "least" || how === "greatest") {
    return (row) => {
      const [key, best] = [keyOf(row, scope), buckets[0]];
      // Of rows with equal keys, jq takes the first as the least and the last as the greatest.
      const isBetter = !best || compare(key, best.key, scope) < 0 === (how === "least");
      if (isBetter) buckets[0] = { key, rows: [row] };
    };
  }
  const byPlainKey = new Map<JsonValue, Bucket>();
  return (row) => {
    const written = keyOf(row, scope);
    const key = isSpelt(written) ? doubleOf(written) : written;
    const known = byPlainKey.get(key);
    if (known) {
      known.rows.push(row);
      return;
    }
    const bucket = { key, rows: [row] };
    buckets.push(bucket);
    if (key === null || typeof key !== "object") byPlainKey.set(key, bucket);
  };
}

function emptyingInto(
  result: JsonValue[],
  grouped: boolean,
  scope: Scope,
): (bucket: Bucket) => void {
  let group: Bucket | undefined;
  return (bucket) => {
    if (!grouped) {
      for (const row of bucket.rows) result.push(row);
    } else if (group && compare(group.key, bucket.key, scope) === 0) {
      for (const row of bucket.rows) group.rows.push(row);
    } else {
      group = bucket;
      result.push(group.rows);
    }
  };
}

function byKey(scope: Scope): (a: Bucket, b: Bucket) => number {
  return (a, b) => compare(a.key, b.key, scope);
}
