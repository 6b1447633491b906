import { ToolError } from "../errors/tool-error.js";
import { isNumber, isSpelt, type JsonNumber } from "./number.js";
import { objectOf } from "./object.js";

/** JSON in memory. Integers past 2^53 are `bigint`. */
export type JsonValue = null | boolean | JsonNumber | string | JsonValue[] | JsonObject;
export type JsonObject = { [key: string]: JsonValue };

export const MAX_DEPTH = 128;

export function isJsonObject(value: JsonValue | undefined): value is JsonObject {
  return isContainer(value) && !Array.isArray(value);
}

export function isContainer(value: JsonValue | undefined): value is JsonObject | JsonValue[] {
  return typeof value === "object" && value !== null && !isSpelt(value);
}

/** Whether `JSON.stringify` would see the key: it skips inherited and non-enumerable ones. */
export function hasField(object: object, key: string): boolean {
  return Object.prototype.propertyIsEnumerable.call(object, key);
}

/** The name that jq's `type` gives. */
export function jsonType(value: JsonValue): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  return isNumber(value) ? "number" : typeof value;
}

/** A key as a step of a jq path, without the dot. */
export function jqKey(key: string): string {
  if (/^[A-Za-z_]\w*$/.test(key)) return key;
  // Paths stand on lines of their own, and these two end a line for some readers.
  return JSON.stringify(key).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");
}

/**
 * The value as `JSON.stringify` sees it, with bigints, maps and sets kept and lone surrogates replaced.
 * Parts that are plain JSON already are shared, so clean data costs a walk and no copy.
 */
export function toJsonValue(value: unknown): JsonValue {
  return isPlainJson(value) ? value : (convert(value, "", 0) ?? null);
}

/** Whether a value needs no conversion. Every result passes through here, so it is kept tight. */
export function isPlainJson(value: unknown, depth = 0): value is JsonValue {
  if (typeof value === "string") return value.isWellFormed();
  if (typeof value === "number") return Number.isFinite(value);
  if (typeof value !== "object") return typeof value === "boolean" || typeof value === "bigint";
  if (value === null) return true;
  if (depth >= MAX_DEPTH) return false;
  if (!Array.isArray(value)) return isPlainObject(value, depth + 1);
  if ("toJSON" in value) return false;
  for (let index = 0; index < value.length; index++) {
    if (!isPlainJson(value[index], depth + 1)) return false;
  }
  return true;
}

function isPlainObject(object: object, depth: number): boolean {
  if (Object.getPrototypeOf(object) !== Object.prototype) return isSpelt(object);
  for (const key in object) {
    if (!key.isWellFormed()) return false;
    // for-in gives only this object's keys. Reflect.get would lose V8's fast path for them.
    const item: unknown = object[key as keyof object];
    if (!isPlainJson(item, depth)) return false;
  }
  return true;
}

function convert(input: unknown, key: string | number, depth: number): JsonValue | undefined {
  if (isSpelt(input)) return input;
  const value = typeof input === "object" && input !== null ? unwrap(input, key) : input;
  switch (typeof value) {
    case "string":
      return value.isWellFormed() ? value : value.toWellFormed();
    case "number":
      return Number.isFinite(value) ? value : null;
    case "boolean":
    case "bigint":
      return value;
    case "object":
      if (value === null) return null;
      if (depth >= MAX_DEPTH) throw tooDeep();
      return Array.isArray(value) ? convertArray(value, depth) : convertObject(value, depth);
    default:
      return undefined;
  }
}

function unwrap(value: object, key: string | number): unknown {
  if ("toJSON" in value && typeof value.toJSON === "function") return value.toJSON(String(key));
  if (value.constructor === Object) return value;
  // JSON.stringify would write these as {}, and lose all that they hold.
  if (value instanceof Set) return [...value];
  if (value instanceof Map) {
    const hasNames = [...value.keys()].every((name) => typeof name !== "object");
    const object = hasNames ? Object.fromEntries(value) : {};
    return Object.keys(object).length === value.size ? object : [...value];
  }
  const boxed = value instanceof Number || value instanceof String || value instanceof Boolean;
  return boxed ? value.valueOf() : value;
}

function convertArray(items: unknown[], depth: number): JsonValue[] {
  let result = items;
  for (let index = 0; index < items.length; index++) {
    const converted = convert(items[index], index, depth + 1) ?? null;
    if (converted === items[index]) continue;
    if (result === items) result = Array.from(items);
    result[index] = converted;
  }
  // Every item was either found to be JSON or replaced by JSON.
  return result as JsonValue[];
}

function convertObject(source: object, depth: number): JsonObject {
  // Any object can be read by its own keys, and is returned only if all of them hold JSON.
  const record = source as JsonObject;
  const keys = Object.keys(record);
  let entries: [string, JsonValue][] | undefined;
  if (Object.getPrototypeOf(source) !== Object.prototype) entries = [];

  for (let index = 0; index < keys.length; index++) {
    const key = keys[index] ?? "";
    const original = record[key];
    const converted = convert(original, key, depth + 1);
    const unchanged = converted === original && converted !== undefined && key.isWellFormed();
    if (!entries && unchanged) continue;
    entries ??= keys.slice(0, index).map((earlier) => [earlier, record[earlier] ?? null]);
    if (converted !== undefined) entries.push([key.toWellFormed(), converted]);
  }
  return entries ? objectOf(entries) : record;
}

function tooDeep(): ToolError {
  return new ToolError(
    "LIMIT_EXCEEDED",
    `The value is nested deeper than the limit of ${MAX_DEPTH} levels, or contains itself.`,
    { suggestion: "Flatten it, or select a part of it." },
  );
}
