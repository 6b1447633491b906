import {
  isContainer,
  isJsonObject,
  jqKey,
  type JsonObject,
  type JsonValue,
  objectOf,
  stringifyJson,
} from "@mcp-sluice/internal/json";
import { isObjectList } from "./rows.js";
import { estimateTokens } from "./tokens.js";
import { formatToon } from "./toon.js";

const MISSING = "~";
const JSON_COLUMN = "|tojson";

// The estimate errs a little, and errs the same way on each row, so a table must win by a margin.
const REQUIRED_RATIO = 0.95;
const REQUIRED_SAVING = 12;
const REQUIRED_SAVING_PER_ROW = 1;
const SURE_ROWS = 20;
const SURE_RATIO = 0.75;
const MAX_CELLS_PER_VALUE = 4;

/** TOON when the value's rows make tables that cost less than minified JSON, else that JSON. */
export function formatAuto(value: JsonValue): string {
  const json = stringifyJson(value);
  if (!holdsRows(value)) return json;
  const tabular = withTables(value);
  if (tabular === undefined) return json;
  const toon = formatToon(tabular);
  const rowsAndGaps = toon.split(/\n|,~|~,/).length;
  if (rowsAndGaps >= SURE_ROWS && isPlainWin(toon, json)) return toon;
  const margin = REQUIRED_SAVING + rowsAndGaps * REQUIRED_SAVING_PER_ROW;
  const cheaper = estimateTokens(toon) + margin <= estimateTokens(json) * REQUIRED_RATIO;
  return cheaper && toon.length <= json.length ? toon : json;
}

/** A full table of plain cells is the JSON less its keys, so a much shorter one needs no estimate. */
function isPlainWin(toon: string, json: string): boolean {
  const isPlain = !toon.includes(MISSING) && !toon.includes(JSON_COLUMN);
  return isPlain && toon.length <= json.length * SURE_RATIO;
}

function holdsRows(value: JsonValue): boolean {
  if (isJsonObject(value)) return Object.values(value).some(holdsRows);
  return isObjectList(value) && value.length > 1;
}

/** Every list of objects as a flat table, or undefined if some list cannot be one. */
function withTables(value: JsonValue): JsonValue | undefined {
  if (isObjectList(value)) return toTable(value);
  // TOON may put this value in a table of its own, where a tilde would read as a missing key.
  if (Array.isArray(value)) {
    return value.every((item) => isScalar(item) && cell(item) === item) ? value : undefined;
  }
  if (!isJsonObject(value)) return cell(value) === value ? value : undefined;

  const entries: [string, JsonValue][] = [];
  for (const [key, item] of Object.entries(value)) {
    const converted = withTables(item);
    if (converted === undefined) return undefined;
    entries.push([key, converted]);
  }
  return objectOf(entries);
}

type Columns = Map<string, { path: string; inner?: Columns }>;

function toTable(rows: JsonObject[]): JsonObject[] | undefined {
  const known: Columns = new Map();
  const flatRows = rows.map((row) => flatten(row, "", known, new Map()));
  const paths = new Set<string>();
  let cells = 0;
  for (const row of flatRows) {
    for (const path of row.keys()) paths.add(path);
    cells += row.size;
  }
  if (paths.size === 0 || paths.size * rows.length > cells * MAX_CELLS_PER_VALUE) return undefined;

  const blank: JsonObject = Object.fromEntries([...paths].map((path) => [path, MISSING]));
  return flatRows.map((row) => {
    const filled = { ...blank };
    for (const [path, value] of row) filled[path] = cell(value);
    return filled;
  });
}

/** `known` remembers each key's path, since rows repeat their keys. */
function flatten(
  object: JsonObject,
  prefix: string,
  known: Columns,
  cells: Map<string, JsonValue>,
): Map<string, JsonValue> {
  for (const key of Object.keys(object)) {
    const column = known.get(key) ?? { path: prefix + jqKey(key) };
    known.set(key, column);
    const value = object[key] ?? null;
    if (isScalar(value)) {
      cells.set(column.path, value);
    } else if (isJsonObject(value) && Object.keys(value).length > 0) {
      column.inner ??= new Map();
      flatten(value, `${column.path}.`, column.inner, cells);
    } else {
      cells.set(column.path + JSON_COLUMN, stringifyJson(value));
    }
  }
  return cells;
}

function cell(value: JsonValue): JsonValue {
  return typeof value === "string" && /^~+$/.test(value) ? MISSING + value : value;
}

function isScalar(value: JsonValue): boolean {
  return !isContainer(value);
}
