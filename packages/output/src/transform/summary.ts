import {
  isJsonObject,
  type JsonObject,
  type JsonValue,
  stringifyJson,
} from "@mcp-sluice/internal/json";
import { cutToCharacters } from "@mcp-sluice/internal/text";
import type { Content, DeferredRows, Draft, Request } from "../core/content.js";
import type { OutputOptions } from "../core/options.js";
import { mainRows, withRows } from "../core/rows.js";
import { loaderOf, loadFields } from "../read/deferred.js";
import { sourceOf } from "../read/read.js";
import { mentionUnreadData } from "./read-as.js";

const PREVIEW_CHARACTERS = 100;
const MAX_IDENTIFIER_LENGTH = 200;
const DEFERRED_ROWS_A_BATCH = 500;

const IDENTIFYING =
  /^(?:_?id|uuid|key|number|name|title|path|file|type|status|state|time|date|timestamp|turn|turn_sequence)$|_(?:id|name|path|at)$/i;
const IDENTIFYING_CAMEL_CASE = /[a-z](?:Id|ID|Name|Path|At)$/;

/** The stage for `content_summary`: each row as its identifying fields and a `content_preview`. */
export async function summarize(draft: Draft, request: Request): Promise<Draft> {
  const { params, options } = request;
  if (!params.content_summary) return draft;
  const content = await draft.data.read(params.jq_filter ? "filter" : "rows");
  await mentionUnreadData(content, draft, request);
  const value =
    content.kind === "deferred"
      ? await summarizeDeferred(content, options)
      : summaryOf(content.value, options.summaryFields);
  const dropped = droppedFields(content, value, request).filter((key) =>
    readsField(params.jq_filter, key),
  );
  if (dropped.length > 0) {
    request.notes.add(
      `The summary dropped ${dropped.join(", ")} before the filter ran. Leave out content_summary to filter on that.`,
    );
  }
  return { data: sourceOf({ kind: "value", value }, request), showRows: draft.showRows };
}

function droppedFields(
  content: Content,
  summary: JsonValue,
  { params, options }: Request,
): string[] {
  if (!params.jq_filter) return [];
  const keysOf = (value: JsonValue): Set<string> =>
    new Set(
      (mainRows(value)?.rows ?? [value]).flatMap((row) => entriesOf(row).map(([key]) => key)),
    );
  const deferred = content.kind === "deferred" ? loaderOf(content, options).fields : [];
  const kept = keysOf(summary);
  return [...new Set([...keysOf(content.value), ...deferred])].filter((key) => !kept.has(key));
}

function readsField(filter = "", key: string): boolean {
  const words: string[] = filter.match(/"(?:[^"\\]|\\.)*"|\w+/g) ?? [];
  return words.includes(key) || words.includes(JSON.stringify(key));
}

async function summarizeDeferred(
  content: DeferredRows,
  options: OutputOptions,
): Promise<JsonValue> {
  const batches: JsonValue[] = [];
  for (let start = 0; start < content.value.length; start += DEFERRED_ROWS_A_BATCH) {
    const value = content.value.slice(start, start + DEFERRED_ROWS_A_BATCH);
    const summary = summaryOf(
      await loadFields({ ...content, value }, options),
      options.summaryFields,
    );
    // A preview is a slice of a string, which would keep the whole string in memory unless copied.
    batches.push(structuredClone(summary));
  }
  return batches.flat();
}

function summaryOf(value: JsonValue, fields?: readonly string[]): JsonValue {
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
  return { ...Object.fromEntries(entries.filter(isKept)), content_preview: preview(content) };
}

function identifies(key: string, value: JsonValue): boolean {
  if (typeof value === "object" && value !== null) return false;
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
  return entries.length > 0 ? Object.fromEntries(entries) : "";
}

function entriesOf(value: JsonValue): [string, JsonValue][] {
  return isJsonObject(value) ? Object.entries(value) : [];
}

function preview(content: JsonValue): string {
  const text = typeof content === "string" ? content : stringifyJson(content);
  const kept = cutToCharacters(text, PREVIEW_CHARACTERS);
  return kept === text ? text : `${kept}...`;
}
