// A table in which a column that is constant, or follows from another, is stated once as a rule.
import { format } from "@mcp-sluice/formatters";
import {
  isJsonObject,
  isNumber,
  jqKey,
  type JsonObject,
  type JsonValue,
  objectOf,
  stringifyJson,
  tryParse,
} from "@mcp-sluice/internal/json";
import { pathText, withRows } from "../result/rows.js";

const MIN_ROWS = 3;

const ID = /(?:^|[._])(?:id|uuid|key|number|sha)$|[a-z](?:Id|ID)$/;
const MAIN_LINKS = ["html_url", "web_url", "webUrl", "permalink", "url", "link", "href"];

/** For each column, by its path, the cell of each row that has one. */
type Columns = Map<string, (JsonValue | undefined)[]>;

/** The value as `auto` with rules below its table, or undefined if there are no rules or no table. */
export function formatWithRules(
  around: JsonValue,
  path: string[],
  rows: JsonValue[],
): string | undefined {
  if (rows.length < MIN_ROWS || !rows.every(isJsonObject)) return undefined;
  const rules = rulesFor(columnsOf(rows));
  if (rules.size === 0) return undefined;
  const reduced = withRows(
    around,
    path,
    rows.map((row) => without(row, "", rules)),
  );
  const table = format(reduced, "auto");
  if (table === stringifyJson(reduced)) return undefined;

  const whose = path.length > 0 ? ` of ${pathText(path)}` : "";
  const title = `# On this page, each row${whose} also has these fields. <name> is its value in that column, if it has one.`;
  const lines = [...rules].map(([name, rule]) => `# ${name} = ${rule}`);
  return [table, title, ...lines].join("\n");
}

function columnsOf(rows: JsonObject[]): Columns {
  const columns: Columns = new Map();
  const add = (object: JsonObject, prefix: string, row: number): void => {
    for (const [key, value] of Object.entries(object)) {
      const name = prefix + jqKey(key);
      if (isNested(value)) {
        add(value, `${name}.`, row);
        continue;
      }
      const cells = columns.get(name) ?? Array.from(rows, (): JsonValue | undefined => undefined);
      cells[row] = value;
      columns.set(name, cells);
    }
  };
  rows.forEach((row, index) => add(row, "", index));
  return columns;
}

function rulesFor(columns: Columns): Map<string, string> {
  const mainLink = MAIN_LINKS.find((name) => columns.has(name));
  const staysLiteral = (name: string): boolean => name === mainLink || ID.test(name);
  const lengthOf = (name: string): number =>
    staysLiteral(name)
      ? 0
      : stringifyJson(columns.get(name)?.find((cell) => cell !== undefined) ?? null).length;

  // Short columns come first, since a long one is built from a short one that stays in the table.
  const rules = new Map<string, string>();
  const kept: Columns = new Map();
  for (const [name, cells] of [...columns].sort(([a], [b]) => lengthOf(a) - lengthOf(b))) {
    const rule = staysLiteral(name) ? undefined : (constantOf(cells) ?? templateOf(cells, kept));
    if (rule === undefined) kept.set(name, cells);
    else rules.set(name, rule);
  }
  const inOrder = [...columns.keys()].filter((name) => kept.size > 0 && rules.has(name));
  return new Map(inOrder.map((name) => [name, rules.get(name) ?? ""]));
}

function constantOf(cells: (JsonValue | undefined)[]): string | undefined {
  const texts = cells.map((cell) => (cell === undefined ? undefined : stringifyJson(cell)));
  return texts.every((text) => text === texts[0]) ? texts[0] : undefined;
}

function templateOf(cells: (JsonValue | undefined)[], sources: Columns): string | undefined {
  const row = cells.findIndex((cell) => cell !== undefined);
  const example = cells[row];
  if (typeof example !== "string" || cells.filter((cell) => cell !== undefined).length < MIN_ROWS) {
    return undefined;
  }

  const templates = [...sources].flatMap(([name, values]) => {
    const filler = fillerOf(values[row]);
    if (!filler || !example.includes(filler) || /[<>]/.test(name)) return [];
    // The value may also stand in the fixed text by chance, so each place of it is tried, and all.
    const pieces = example.split(filler);
    const single = pieces
      .slice(1)
      .map((_, at) => [pieces.slice(0, at + 1).join(filler), pieces.slice(at + 1).join(filler)]);
    const holds = (fixed: string[]): boolean =>
      cells.every((cell, index) => {
        const each = fillerOf(values[index]);
        return each === undefined
          ? cell === undefined && values[index] === undefined
          : cell === fixed.join(each);
      });
    const fixed = [pieces, ...single.slice(0, 4)].find(holds);
    // A rule must not read as a constant, or hide a mark of its own inside the fixed text.
    const isClear = fixed && !/[<>\p{Cc}\u2028\u2029]|^\s|\s$/u.test(fixed.join("x"));
    const template = fixed?.join(`<${name}>`) ?? "";
    return isClear && tryParse(template) === undefined ? template : [];
  });
  return templates.sort((a, b) => a.length - b.length)[0];
}

function fillerOf(value: JsonValue | undefined): string | undefined {
  if (isNumber(value)) return String(value);
  return typeof value === "string" ? value : undefined;
}

function without(object: JsonObject, prefix: string, rules: Map<string, string>): JsonObject {
  const entries = Object.entries(object).flatMap(([key, value]): [string, JsonValue][] => {
    const name = prefix + jqKey(key);
    if (!isNested(value)) return rules.has(name) ? [] : [[key, value]];
    const inner = without(value, `${name}.`, rules);
    return isNested(inner) ? [[key, inner]] : [];
  });
  return objectOf(entries);
}

function isNested(value: JsonValue): value is JsonObject {
  return isJsonObject(value) && Object.keys(value).length > 0;
}
