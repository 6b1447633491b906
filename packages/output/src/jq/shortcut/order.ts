// jq's order: null, false, true, numbers, strings by code point, arrays, objects.
import { isJsonObject, type JsonObject, type JsonValue } from "@mcp-sluice/internal/json";
import { charge, inSlices, keysOf, type Meter, pauseIfDue } from "./meter.js";
import { type Arrangement, NeedsRealJq } from "./syntax.js";

export function compare(a: JsonValue, b: JsonValue, meter: Meter): number {
  charge(meter, 1);
  if (typeof a === "number" && typeof b === "number") return a - b;
  if (typeof a === "string" && typeof b === "string") return compareText(a, b);
  if (Array.isArray(a) && Array.isArray(b)) return compareArrays(a, b, meter);
  if (isJsonObject(a) && isJsonObject(b)) return compareObjects(a, b, meter);
  return rankOf(a) - rankOf(b);
}

export function sortedKeys(object: JsonObject, meter: Meter): string[] {
  return keysOf(object, meter).sort((a, b) => compare(a, b, meter));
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

function compareArrays(a: JsonValue[], b: JsonValue[], meter: Meter): number {
  const shared = Math.min(a.length, b.length);
  for (let index = 0; index < shared; index++) {
    const order = compare(a[index] ?? null, b[index] ?? null, meter);
    if (order !== 0) return order;
  }
  return a.length - b.length;
}

function compareObjects(a: JsonObject, b: JsonObject, meter: Meter): number {
  const keys = sortedKeys(a, meter);
  const valuesOf = (object: JsonObject): JsonValue[] => keys.map((key) => object[key] ?? null);
  return (
    compareArrays(keys, sortedKeys(b, meter), meter) ||
    compareArrays(valuesOf(a), valuesOf(b), meter)
  );
}

// Putting rows in order. Rows with the same plain key share a bucket, so few keys sort at once.

const SORTED_AT_ONCE = 16_384;

type KeyOf = (row: JsonValue, meter: Meter) => JsonValue;

interface Bucket {
  key: JsonValue;
  rows: JsonValue[];
}

export function arrange(
  how: Arrangement,
  keyOf: KeyOf,
  rows: JsonValue[],
  meter: Meter,
): JsonValue[] {
  charge(meter, rows.length);
  const buckets: Bucket[] = [];
  const result: JsonValue[] = [];
  rows.forEach(filling(buckets, how, keyOf, meter));
  buckets.sort(byKey(meter)).forEach(emptyingInto(result, how === "grouped", meter));
  return result;
}

/** The same, with pauses. */
export async function arrangeInSlices(
  how: Arrangement,
  keyOf: KeyOf,
  rows: JsonValue[],
  meter: Meter,
): Promise<JsonValue[]> {
  const buckets: Bucket[] = [];
  const result: JsonValue[] = [];
  await inSlices(rows, meter, filling(buckets, how, keyOf, meter));
  await inSlices(
    await mergeSort(buckets, meter),
    meter,
    emptyingInto(result, how === "grouped", meter),
  );
  return result;
}

function filling(
  buckets: Bucket[],
  how: Arrangement,
  keyOf: KeyOf,
  meter: Meter,
): (row: JsonValue) => void {
  if (how === "least" || how === "greatest") {
    return (row) => {
      const [key, best] = [keyOf(row, meter), buckets[0]];
      // Of rows with equal keys, jq takes the first as the least and the last as the greatest.
      const isBetter = !best || compare(key, best.key, meter) < 0 === (how === "least");
      if (isBetter) buckets[0] = { key, rows: [row] };
    };
  }
  const byPlainKey = new Map<JsonValue, Bucket>();
  return (row) => {
    const key = keyOf(row, meter);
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
  meter: Meter,
): (bucket: Bucket) => void {
  let group: Bucket | undefined;
  return (bucket) => {
    if (!grouped) {
      for (const row of bucket.rows) result.push(row);
    } else if (group && compare(group.key, bucket.key, meter) === 0) {
      for (const row of bucket.rows) group.rows.push(row);
    } else {
      group = bucket;
      result.push(group.rows);
    }
  };
}

function byKey(meter: Meter): (a: Bucket, b: Bucket) => number {
  return (a, b) => compare(a.key, b.key, meter);
}

async function mergeSort(buckets: Bucket[], meter: Meter): Promise<Bucket[]> {
  const order = byKey(meter);
  await pauseIfDue(meter);
  if (buckets.length <= SORTED_AT_ONCE) return buckets.sort(order);
  const middle = Math.floor(buckets.length / 2);
  const left = await mergeSort(buckets.slice(0, middle), meter);
  const right = await mergeSort(buckets.slice(middle), meter);

  const merged: Bucket[] = [];
  let [fromLeft, fromRight] = [0, 0];
  await inSlices(buckets, meter, () => {
    const [a, b] = [left[fromLeft], right[fromRight]];
    const next = !a || (b && order(b, a) < 0) ? right[fromRight++] : left[fromLeft++];
    if (next) merged.push(next);
  });
  return merged;
}
