import {
  isContainer,
  isJsonObject,
  isNumber,
  type JsonObject,
  type JsonValue,
  objectOf,
} from "@mcp-sluice/internal/json";
import {
  base64Runs,
  characterBoundary,
  countCharacters,
  cutToCharacters,
  TRUNCATION_MARKER,
} from "@mcp-sluice/internal/text";
import { sizeOf } from "../result/size.js";

/** A run of base64 this long is cut down to its size, since to a model it is noise. */
export const LONG_BASE64 = 1000;

// A field cut to less than this says nothing; leaving it out is better.
const MIN_FIELD_SIZE = 40;

const MAX_SHOWN_DIGITS = 1000;
const MARK_SIZE = 30;
const MIN_ENTRIES = 10;

// Two quotes, a colon and a comma.
const MIN_KEY_SIZE = 4;

/**
 * The value, cut to about `allowance` characters of JSON. Small parts stay whole and large ones
 * share what is left, so the allowance is spent on content.
 */
export function shrink(value: JsonValue, allowance: number): JsonValue {
  if (sizeOf(value, allowance) <= allowance) return value;
  if (Array.isArray(value)) return shrinkArray(value, allowance);
  if (isContainer(value)) return shrinkObject(value, allowance);
  if (isNumber(value) && sizeOf(value) > MAX_SHOWN_DIGITS) {
    return `[a number of about ${sizeOf(value)} digits]${TRUNCATION_MARKER}`;
  }
  const isLong = typeof value === "string" || isNumber(value);
  return isLong && String(value).length > 20 ? shrinkText(String(value), allowance) : value;
}

function shrinkText(text: string, allowance: number): string {
  const room = Math.max(0, allowance - TRUNCATION_MARKER.length - 2);
  const [blob] = base64Runs(text, LONG_BASE64, room);
  if (!blob) return text.slice(0, characterBoundary(text, room)) + TRUNCATION_MARKER;
  return `${text.slice(0, blob.start)}[${blob.end - blob.start} bytes of base64]${TRUNCATION_MARKER}`;
}

/** Whole items from the start, and a last item that says how many are missing. */
function shrinkArray(items: JsonValue[], allowance: number): JsonValue[] {
  const kept = firstWhole(
    items.slice(0, Math.max(0, allowance)).map((value) => ({ key: "", value })),
    allowance,
  ).map(({ value }) => value);
  return kept.length < items.length
    ? [...kept, `${TRUNCATION_MARKER} ${items.length - kept.length} more`]
    : kept;
}

/** One entry is cut down only if whole ones would leave most of the allowance unused. */
function firstWhole(entries: Omit<Field, "size">[], allowance: number): Omit<Field, "size">[] {
  const kept: Omit<Field, "size">[] = [];
  let left = allowance - 2 - MARK_SIZE;
  for (const { key, value } of entries) {
    const room = left - key.length - (key ? MIN_KEY_SIZE : 1);
    const size = sizeOf(value, room);
    if (size > room) {
      const worthCutting = room >= MIN_FIELD_SIZE && room > allowance / 2;
      return worthCutting ? [...kept, { key, value: shrink(value, room) }] : kept;
    }
    kept.push({ key, value });
    left = room - size;
  }
  return kept;
}

// How many keys each copy that `withFirstKeys` made has lost.
const keysLeftOut = new WeakMap<JsonObject, number>();

/**
 * The value without the keys that no page of this size could show. `shrink` is tried many times for
 * one page, and would otherwise list all the keys of a huge object each time.
 */
export function withFirstKeys(value: JsonValue, allowance: number): JsonValue {
  if (sizeOf(value, allowance) <= allowance) return value;
  if (Array.isArray(value)) {
    return value.map((item, index) => (index === 0 ? withFirstKeys(item, allowance) : item));
  }
  if (!isJsonObject(value)) return value;
  const keys = Object.keys(value);
  const kept = keys.slice(0, Math.max(MIN_ENTRIES, allowance / MIN_KEY_SIZE + 1));
  const copy = objectOf(kept.map((key) => [key, withFirstKeys(value[key] ?? null, allowance)]));
  keysLeftOut.set(copy, keys.length - kept.length);
  return copy;
}

interface Field {
  key: string;
  value: JsonValue;
  size: number;
}

/** An object that has lost keys gets one more, which says how many. */
function shrinkObject(object: JsonObject, allowance: number): JsonObject {
  const keys = Object.keys(object);
  const entries = keys
    .slice(0, Math.max(MIN_ENTRIES, allowance))
    .map((key) => ({ key, value: object[key] ?? null }));
  // Entries that are keyed by id are rows, which must look alike, so fewer are shown whole.
  const areRows =
    keys.length >= MIN_ENTRIES &&
    entries.every(({ value }) => value === null || isContainer(value));
  const kept = areRows ? firstWhole(entries, allowance) : shareAmongFields(object, allowance);
  const missing = keys.length - kept.length + (keysLeftOut.get(object) ?? 0);
  const mark: JsonObject = missing > 0 ? { [TRUNCATION_MARKER]: `${missing} more` } : {};
  return objectOf([
    ...kept.map(({ key, value }) => [key, value] as const),
    ...Object.entries(mark),
  ]);
}

function shareAmongFields(object: JsonObject, allowance: number): Field[] {
  const fields = chooseFields(object, allowance);
  let left = fields.reduce((room, field) => room - keySize(field), allowance - 2);
  for (const [index, field] of fields.toSorted((a, b) => a.size - b.size).entries()) {
    const share = Math.floor(left / (fields.length - index));
    if (field.size > share) field.value = shrink(field.value, share);
    left -= sizeOf(field.value);
  }
  return fields;
}

/** The fields that have room, in their own order. Short ones, like a count or a state, go first. */
function chooseFields(object: JsonObject, allowance: number): Field[] {
  const fields: Field[] = [];
  for (const key in object) {
    if (fields.length * MIN_KEY_SIZE > allowance) break;
    const value = object[key] ?? null;
    fields.push({ key, value, size: sizeOf(value, allowance) });
  }

  const leastOf = (field: Field): number => keySize(field) + Math.min(field.size, MIN_FIELD_SIZE);
  const chosen = new Set<Field>();
  let left = allowance - 2;
  for (const field of fields.toSorted((a, b) => leastOf(a) - leastOf(b))) {
    left -= leastOf(field);
    if (left < 0) break;
    chosen.add(field);
  }
  return fields.filter((field) => chosen.has(field));
}

function keySize({ key }: Field): number {
  return key.length + MIN_KEY_SIZE;
}

/** Cuts every string to `limit` characters. Returns the same value if none was that long. */
export function shortenStrings(value: JsonValue, limit: number): JsonValue {
  if (limit === 0) return value;
  if (typeof value === "string") {
    const kept = cutToCharacters(value, limit);
    return kept.length === value.length ? value : kept + TRUNCATION_MARKER;
  }
  if (Array.isArray(value)) {
    const items = value.map((item) => shortenStrings(item, limit));
    return items.every((item, index) => item === value[index]) ? value : items;
  }
  if (!isJsonObject(value)) return value;

  const entries = Object.entries(value).map(
    ([key, item]) => [key, shortenStrings(item, limit)] as const,
  );
  if (entries.every(([key, item]) => item === value[key])) return value;
  const shortened = objectOf(entries);
  if (typeof value.content !== "string" || shortened.content === value.content) return shortened;
  return { ...shortened, content_truncated: true, original_length: countCharacters(value.content) };
}
