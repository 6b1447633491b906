import {
  hasField,
  isJsonObject,
  type JsonObject,
  type JsonValue,
  stringifyJson,
} from "@mcp-sluice/internal/json";

export function asRows(value: JsonValue): JsonValue[] {
  return Array.isArray(value) ? value : [value];
}

export function isObjectList(value: JsonValue): value is JsonObject[] {
  return Array.isArray(value) && value.length > 0 && value.every(isJsonObject);
}

/** A string as it is, anything else as JSON. */
export function plainText(value: JsonValue): string {
  return typeof value === "string" ? value : stringifyJson(value);
}

export interface Grid {
  header: string[];
  /** A cell is undefined where its row lacks the key. */
  cells: (JsonValue | undefined)[][];
}

// Rows that share few keys make a table that grows with the square of their number.
const MAX_EMPTY_CELLS_PER_VALUE = 50;

/** One column for each key, or a single `value` column when the rows make no table. */
export function toGrid(rows: JsonValue[]): Grid {
  if (isObjectList(rows)) {
    const keys = rows.flatMap((row) => Object.keys(row));
    const header = [...new Set(keys)];
    const tooSparse =
      header.length * rows.length > keys.length * MAX_EMPTY_CELLS_PER_VALUE + 10_000;
    if (header.length > 0 && !tooSparse) {
      const cellsOf = (row: JsonObject): (JsonValue | undefined)[] =>
        header.map((key) => (hasField(row, key) ? row[key] : undefined));
      return { header, cells: rows.map(cellsOf) };
    }
  }
  return { header: ["value"], cells: rows.map((row) => [row]) };
}
