// jq adds and orders text without complaint, so "10" + "9" is "109". Where a column stayed text
// although it looks like numbers or dates, those operators are redefined to refuse its cells.
import { doubtOfText } from "@mcp-sluice/internal/cells";
import { ToolError } from "@mcp-sluice/internal/errors";
import { isJsonObject, jqKey, type JsonValue } from "@mcp-sluice/internal/json";
import { serialize } from "../../contract/limits.js";
import type { DoubtedColumn } from "../../result/readers/reader.js";
import { fieldsReadBy } from "./fields.js";
import { outputsOf, type RealJq } from "./real-jq.js";

const COMPUTES = /[<>+*]|[=!]=\s*-?\d|\b(?:add|sort|min|max)(?:_by)?\b/;
const CONVERTS = /\b(?:tonumber|strptime|fromjson)\b/;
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
    `def __${name}: ${name}; def ${name}: (map(strings, (arrays[] | strings)) | __ordered) as $_ | __${name};`,
    `def __${name}_by(f): ${name}_by(f); def ${name}_by(f): (map(f | strings, (arrays[] | strings)) | __ordered) as $_ | __${name}_by(f);`,
  ]),
  "def __add: add; def add: __added | __add;",
  ...Object.entries(OPERATORS).map(([name, sign]) => `def _${name}($a; $b): $a ${sign} $b;`),
  ...Object.keys(OPERATORS).map((name) => guarded(name, `_${name}($a; $b)`, checkOf(name))),
].join(" ");

/** `doubts` are those of the reader. JSON has none, but may hold amounts and dates as strings. */
export function doubtsMetBy(
  filter: string,
  value: JsonValue,
  doubts?: DoubtedColumn[],
): DoubtedColumn[] {
  if (!COMPUTES.test(filter)) return [];
  const names = new Set(fieldsReadBy(filter).map(({ name }) => name));
  if (doubts) return doubts.filter(({ name }) => names.has(name));
  // A filter that converts strings knows that it has them, and keeps the shortcut's speed.
  if (CONVERTS.test(filter)) return [];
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
    if (typeof cell !== "string" || (cell !== "" && cells.length === 0 && !/\d/.test(cell)))
      return false;
    if (cell !== "") cells.push(cell);
    return cells.length !== 1 || !/^\d{4}-\d\d-\d\d/.test(cell);
  };
  if (!collect(value) || cells.length < 2) return undefined;
  const doubt = doubtOfText(cells);
  return doubt && { ...doubt, name, cells };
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
          ? doubt.cells.filter((cell) => /\d/.test(cell)).map((cell) => [cell, place])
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
