// jq adds and orders text without complaint, so "10" + "9" is "109". Where a column stayed text
// although it looks like numbers or dates, those operators are redefined to refuse its cells.
import { type Doubt, doubtOfText } from "@mcp-sluice/internal/cells";
import { ToolError } from "@mcp-sluice/internal/errors";
import {
  isContainer,
  isJsonObject,
  isNumber,
  jqKey,
  jsonType,
  type JsonValue,
  stringifyJson,
} from "@mcp-sluice/internal/json";
import { serialize } from "../../contract/limits.js";
import type { TextColumn } from "../../result/readers/reader.js";
import { fieldsReadBy } from "./fields.js";
import { outputsOf, type RealJq } from "./real-jq.js";

type DoubtedColumn = Doubt & Omit<TextColumn, "doubt">;

const COMPUTES = /[<>+*]|[=!]=\s*-?\d|\b(?:add|sort|min|max)(?:_by)?\b/;
const CONVERTS = /^\s*\)?\s*\|\s*(?:tonumber|strptime|fromjson)\b/;
const REFUSED = /doubted column (\d+)/;

// jq compiles `a < b` to `_less(a; b)` and so on, and a definition of that name replaces it.
const guarded = (name: string, operator: string, check: string): string =>
  `def ${name}(a; b): b as $b | a as $a | ([$a, $b] | ${check}) as $_ | ${operator};`;
const ORDERS = { _less: "<", _lesseq: "<=", _greater: ">", _greatereq: ">=" };
const OPERATORS = { ...ORDERS, _equal: "==", _notequal: "!=", _plus: "+", _multiply: "*" };
const checkOf = (name: string): string =>
  `__beside_number${name in ORDERS ? " | __ordered" : name === "_plus" ? " | __added" : ""}`;

const PRELUDE = [
  'def __refuse($cells): (first(.. | strings | $cells[.] | values) | error("doubted column \\(.)")), .;',
  'def __beside_number: if any(type == "number") then (map(strings) | __refuse($__all)) as $_ | . end;',
  "def __ordered: __refuse($__unordered);",
  "def __added: if [.[] | strings | $__all[.] | values][1] then __refuse($__all) end;",
  ...["sort", "min", "max"].flatMap((name) => [
    `def __${name}: ${name}; def ${name}: (map(strings, (iterables[] | strings)) | __ordered) as $_ | __${name};`,
    `def __${name}_by(f): ${name}_by(f); def ${name}_by(f): (map(f | strings, (arrays[] | strings)) | __ordered) as $_ | __${name}_by(f);`,
  ]),
  "def __add: add; def add: __added | __add;",
  ...Object.entries(OPERATORS).map(([name, sign]) => `def _${name}($a; $b): $a ${sign} $b;`),
  ...Object.keys(OPERATORS).map((name) => guarded(name, `_${name}($a; $b)`, checkOf(name))),
].join(" ");

/** `columns` are those of a reader of tables. JSON has none, but may hold amounts and dates as strings. */
export function doubtsMetBy(
  filter: string,
  value: JsonValue,
  columns?: TextColumn[],
): DoubtedColumn[] {
  if (!COMPUTES.test(filter)) return [];
  // A field that is converted at once needs no guard, and so keeps the shortcut's speed.
  const raw = fieldsReadBy(filter).filter(({ after }) => !CONVERTS.test(after));
  const names = new Set(raw.map(({ name }) => name));
  if (columns) {
    return columns.flatMap(({ name, cells, doubt }) => {
      const found = names.has(name) && doubt();
      return found ? { ...found, name, cells } : [];
    });
  }
  return [...names].flatMap((name) => doubtOfStrings(name, value) ?? []);
}

function doubtOfStrings(name: string, value: JsonValue): DoubtedColumn | undefined {
  const cells: string[] = [];
  // It stops at the first value that is something else, which is mostly in the first row.
  const collect = (item: JsonValue): boolean => {
    if (Array.isArray(item)) return item.every(collect);
    if (!isJsonObject(item)) return true;
    if (!Object.hasOwn(item, name)) return Object.values(item).every(collect);
    const cell = item[name] ?? "";
    if (
      typeof cell !== "string" ||
      (cell !== "" && cells.length === 0 && !/\d|^(?:N\/?A|-)$/i.test(cell))
    ) {
      return false;
    }
    if (cell !== "") cells.push(cell);
    return cells.length !== 1 || !/^\d{4}-\d\d-\d\d/.test(cell);
  };
  if (!collect(value)) return undefined;
  const doubt = doubtOfText(cells);
  return doubt && { ...doubt, name, cells };
}

/** A caller who has seen the text may compare a cell with its spelling there, which never matches. */
export function checkLiterals(filter: string, value: JsonValue): void {
  for (const { name, after } of fieldsReadBy(filter)) {
    const literal = /^\s*(?:[=!]=|[<>]=?)\s*"([^"\\]*)"/.exec(after)?.[1];
    const cell = literal === undefined ? undefined : firstValue(name, value);
    if (literal === undefined || cell === undefined) continue;
    const isDate = typeof cell === "string" && /^\d{4}-\d\d-\d\d/.test(cell);
    const isOtherDate = isDate && /\d/.test(literal) && !/^\d{4}(?:$|-)/.test(literal);
    if (!isOtherDate && !isNumber(cell) && typeof cell !== "boolean") continue;
    const kind = isDate ? "ISO date" : jsonType(cell);
    throw new ToolError(
      "JQ_ERROR",
      `The column .${jqKey(name)} was read as ${kind}s, so it cannot be compared with "${literal}".`,
      {
        suggestion: `Compare it with a value like ${stringifyJson(cell)}.`,
      },
    );
  }
}

function firstValue(name: string, value: JsonValue): JsonValue | undefined {
  if (!isContainer(value)) return undefined;
  if (isJsonObject(value) && Object.hasOwn(value, name)) return value[name] ?? undefined;
  for (const item of Array.isArray(value) ? value : Object.values(value)) {
    const found = firstValue(name, item);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** Undefined if the filter does not compile, which jq must say of the caller's own text. */
export function runGuarded(
  value: JsonValue,
  filter: string,
  doubts: DoubtedColumn[],
  jq: RealJq,
): JsonValue[] | undefined {
  const cellsOf = (isWanted: (doubt: DoubtedColumn) => boolean): JsonValue =>
    Object.fromEntries(
      doubts.flatMap((doubt, place) =>
        isWanted(doubt)
          ? doubt.cells.filter((cell) => cell !== "").map((cell) => [cell, place])
          : [],
      ),
    );
  const input = [cellsOf(() => true), cellsOf(({ sortsAsText }) => !sortsAsText), value];
  const program = `. as [$__all, $__unordered] | .[2] | ${PRELUDE} (${filter}\n)`;
  const outcome = jq(program, serialize(input));
  if (outcome.type === "syntax") return undefined;
  const doubt =
    outcome.type === "runtime" && doubts[Number(REFUSED.exec(outcome.message)?.[1] ?? -1)];
  if (!doubt) return outputsOf(outcome);
  const field = `.${jqKey(doubt.name)}`;
  throw new ToolError(
    "JQ_ERROR",
    `The column ${field} is text, because ${doubt.reason}, so jq would add or compare it wrongly.`,
    {
      suggestion: `Convert it first: ${field} | ${doubt.conversion}. To order it as text, use ${field} | explode.`,
    },
  );
}
