import {
  isContainer,
  isJsonObject,
  type JsonObject,
  type JsonValue,
  objectOf,
  stringifyJson,
} from "@mcp-sluice/internal/json";
import { cutToCharacters } from "@mcp-sluice/internal/text";
import { valueResult } from "../result/create.js";
import { mainRows, withRows } from "../result/rows.js";
import { dataOf, type Draft, filterInputOf } from "./draft.js";
import type { Request } from "./request.js";

const PREVIEW_CHARACTERS = 100;
const MAX_IDENTIFIER_LENGTH = 200;

const IDENTIFYING =
  /^(?:_?id|uuid|key|number|name|title|path|file|type|status|state|time|date|timestamp|turn|turn_sequence)$|_(?:id|name|path|at)$/i;
const IDENTIFYING_CAMEL_CASE = /[a-z](?:Id|ID|Name|Path|At)$/;

/** The stage for `content_summary`: each row as its identifying fields and a `content_preview`. */
export function summarize(draft: Draft, request: Request): Draft {
  const { params, options, notes } = request;
  if (!params.content_summary) return draft;
  const whole = params.jq_filter ? filterInputOf(draft, notes).value : dataOf(draft, notes);
  const summary = summaryOf(whole, options.summaryFields);
  const warning =
    params.jq_filter && warningOfDropped(keysOfRows(whole), summary, params.jq_filter);
  if (warning) notes.add(warning);
  return { result: valueResult(summary), showRows: draft.showRows, found: draft.found };
}

/** Says which of the rows' `keys` the filter reads, although the summary has dropped them. */
export function warningOfDropped(
  keys: Iterable<string>,
  summary: JsonValue,
  filter: string,
): string | undefined {
  const kept = keysOfRows(summary);
  const words = new Set(filter.match(/"(?:[^"\\]|\\.)*"|\w+/g));
  const dropped = [...new Set(keys)].filter(
    (key) => !kept.has(key) && (words.has(key) || words.has(JSON.stringify(key))),
  );
  if (dropped.length === 0) return undefined;
  return `The summary dropped ${dropped.join(", ")} before the filter ran. Leave out content_summary to filter on that.`;
}

export function keysOfRows(value: JsonValue): Set<string> {
  const rows = mainRows(value)?.rows ?? [value];
  return new Set(rows.flatMap((row) => entriesOf(row).map(([key]) => key)));
}

export function summaryOf(value: JsonValue, fields?: readonly string[]): JsonValue {
  const found = mainRows(value);
  if (!found) return summarizeRow(value, fields);
  return withRows(
    value,
    found.path,
    found.rows.map((row) => summarizeRow(row, fields)),
  );
}

function summarizeRow(row: JsonValue, fields?: readonly string[]): JsonObject {
  if (!isJsonObject(row)) return { content_preview: preview(row) };
  const entries = Object.entries(row);
  const isKept = ([key, value]: [string, JsonValue]): boolean =>
    fields ? fields.includes(key) : identifies(key, value);
  const content = row.content ?? longestText(entries.filter((entry) => !isKept(entry)));
  return objectOf([...entries.filter(isKept), ["content_preview", preview(content)]]);
}

function identifies(key: string, value: JsonValue): boolean {
  if (isContainer(value)) return false;
  if (typeof value === "string" && value.length > MAX_IDENTIFIER_LENGTH) return false;
  return IDENTIFYING.test(key) || IDENTIFYING_CAMEL_CASE.test(key);
}

/** The longest text among the fields, or else inside them, or else all of them together. */
function longestText(entries: [string, JsonValue][]): JsonValue {
  for (
    let level = entries;
    level.length > 0;
    level = level.flatMap(([, value]) => entriesOf(value))
  ) {
    const texts = level.flatMap(([key, value]) =>
      typeof value === "string" && !identifies(key, value) ? value : [],
    );
    const [longest] = texts.sort((a, b) => b.length - a.length);
    if (longest) return longest;
  }
  return entries.length > 0 ? objectOf(entries) : "";
}

function entriesOf(value: JsonValue): [string, JsonValue][] {
  return isJsonObject(value) ? Object.entries(value) : [];
}

function preview(content: JsonValue): string {
  const text = typeof content === "string" ? content : stringifyJson(content);
  const kept = cutToCharacters(text, PREVIEW_CHARACTERS);
  return kept === text ? text : `${kept}...`;
}
