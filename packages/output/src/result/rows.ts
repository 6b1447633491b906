import { isJsonObject, jqKey, type JsonValue, objectOf } from "@mcp-sluice/internal/json";
import { sizeOf } from "./size.js";

// A notice must be able to name the path even in the smallest budget.
const MAX_PATH_BYTES = 80;
const MIN_SHARE = 0.1;

// Under such a name a list is the answer, even when it is empty.
const NAME_FOR_ROWS = /^(?:items|results|rows|records|entries|data|hits|matches)$/i;
const MAX_TAGS = 20;

export interface Rows {
  rows: JsonValue[];
  /** The keys that lead to the rows. Empty when the value itself is the array. */
  path: string[];
}

/** The largest array in an object, and its share of the object's size. */
type Largest = (Rows & { share: number }) | undefined;

/**
 * The array by which a value is paged: itself, or its largest one, unless that is a small part of
 * it or smaller than one of its strings. No budget comes into it, so an offset has one meaning.
 */
export function findRows(value: JsonValue, minShare = MIN_SHARE): Rows | undefined {
  if (Array.isArray(value)) return { rows: value, path: [] };
  if (!isJsonObject(value)) return undefined;
  const largest = largestArray(value);
  return largest && largest.share >= minShare ? largest : undefined;
}

function largestArray(value: JsonValue): Largest {
  const arrays: Rows[] = [];
  let longestString = 0;
  let otherSize = 0;

  const visit = (item: JsonValue, path: string[]): void => {
    if (isJsonObject(item)) {
      for (const [key, child] of Object.entries(item)) {
        otherSize += key.length;
        visit(child, [...path, key]);
      }
    } else if (Array.isArray(item) && item.length > 0) {
      arrays.push({ rows: item, path });
    } else {
      otherSize += sizeOf(item);
      if (typeof item === "string") longestString = Math.max(longestString, item.length);
    }
  };
  visit(value, []);

  // A lone array needs measuring only until it has outgrown the rest.
  const limit = arrays.length === 1 ? otherSize : Infinity;
  const sizes = arrays.map(({ rows }) => sizeOf(rows, limit));
  const largest = sizes.reduce((most, size) => Math.max(most, size), 0);
  const total = sizes.reduce((sum, size) => sum + size, otherSize);
  const found = arrays[sizes.indexOf(largest)];
  if (!found || largest < longestString) return undefined;
  const canBeNamed = Buffer.byteLength(pathText(found.path)) <= MAX_PATH_BYTES;
  return canBeNamed ? { ...found, share: largest / total } : undefined;
}

/** The rows that a value stands for. An object with a short list in it is one row itself. */
export function mainRows(value: JsonValue): Rows | undefined {
  const lists = Object.entries(isJsonObject(value) ? value : {}).filter(([, item]) =>
    Array.isArray(item),
  );
  const [key = "", rows] = lists[0] ?? [];
  if (lists.length === 1 && Array.isArray(rows) && NAME_FOR_ROWS.test(key)) {
    return { rows, path: [key] };
  }

  const found = findRows(value, 1 / 2);
  const isFewTags =
    found?.path.length && found.rows.length <= MAX_TAGS && !found.rows.some(isJsonObject);
  return isFewTags ? undefined : found;
}

/** A copy of the value with other rows at `path`. */
export function withRows(
  value: JsonValue | undefined,
  path: string[],
  rows: JsonValue[],
): JsonValue {
  const [key, ...rest] = path;
  if (key === undefined) return rows;
  const object = isJsonObject(value) ? value : {};
  return objectOf([...Object.entries(object), [key, withRows(object[key], rest, rows)]]);
}

export function pathText(path: string[]): string {
  return `.${path.map(jqKey).join(".")}`;
}
