// Checking that every part of every row is exact JSON takes longer than most filters do. A filter
// can see only the fields that it names and the objects that it passes on, so only those are checked.
import { isPlainJson, type JsonValue } from "@mcp-sluice/internal/json";
import type { IncompleteRows } from "../core/content.js";

// A field lies two levels down, inside its row and the list, which count against the depth limit.
const FIELD_DEPTH = 2;

export function uncheckedRows(rows: unknown[]): IncompleteRows {
  return {
    async withFields(keys) {
      if (!areExactIn(rows, keys)) return undefined;
      return {
        rows,
        isIncomplete: () => true,
        complete: async (objects) => (isExact(objects) ? objects : undefined),
      };
    },
  };
}

/** Whether the rows are plain objects, with exact JSON under these keys. Other keys may hold anything. */
export function areExactIn(rows: unknown[], keys: string[]): rows is JsonValue[] {
  // Reading the rows would turn a key with a lone surrogate into a key with this character.
  if (keys.some((key) => key.includes("\uFFFD"))) return false;
  for (const row of rows) if (!isExactIn(row, keys)) return false;
  return true;
}

function isExactIn(row: unknown, keys: string[]): boolean {
  if (typeof row !== "object" || row === null || "toJSON" in row) return false;
  if (Object.getPrototypeOf(row) !== Object.prototype) return false;
  for (const key of keys) {
    if (!isExact(Reflect.get(row, key) ?? null, FIELD_DEPTH)) return false;
  }
  return true;
}

/** A number past the safe range is not exact, since it may be an integer that `JSON.parse` rounded. */
export function isExact(value: unknown, depth = 0): value is JsonValue {
  return isPlainJson(value, Number.MAX_SAFE_INTEGER, depth);
}
