import { isJsonObject, type JsonObject, jsonType, type JsonValue } from "@mcp-sluice/internal/json";
import { TRUNCATION_MARKER } from "@mcp-sluice/internal/text";
import type { Content, Draft, Request, Source } from "../core/content.js";
import { countLines } from "../core/lines.js";
import { countBytes } from "../core/marks.js";
import { mainRows, pathText } from "../core/rows.js";
import { sizeOf } from "../core/size.js";
import { loaderOf, loadFields } from "../read/deferred.js";
import { sourceOf } from "../read/read.js";
import { describeFields } from "./describe-fields.js";
import { mentionUnreadData } from "./read-as.js";

const MAX_SIZE_BESIDE = 300;

/** The stage for `stats_only` and `stats_first`. */
export async function addStatistics(draft: Draft, request: Request): Promise<Draft> {
  const { stats_only, stats_first } = request.params;
  if (!stats_only && !stats_first) return draft;
  const content = await draft.data.read("rows");
  if (!draft.unfiltered) await mentionUnreadData(content, draft, request);
  const isCounted = draft.unfiltered && (await isStatistic(content.value, draft.unfiltered));
  const stats = isCounted
    ? undefined
    : await statistics(await withKnownFields(content, request), request.options.signal);
  if (!stats_only) return { ...draft, data: sourceOf(content, request), stats };
  // The default row limit is left behind, since it must not hide a part of a statistic.
  return { data: sourceOf(stats ? { kind: "value", value: stats } : content, request) };
}

/** Of deferred fields, only those that identify a row are worth loading for every row. */
async function withKnownFields(content: Content, { options, notes }: Request): Promise<Content> {
  if (content.kind !== "deferred") return content;
  const wanted = options.summaryFields ?? [];
  const others = loaderOf(content, options).fields.filter((field) => !wanted.includes(field));
  if (others.length > 0) {
    notes.add(`The statistics leave out ${others.join(", ")}. A jq_filter can read them.`);
  }
  return { kind: "value", value: await loadFields(content, options, wanted) };
}

/** `count`, and for each field its type and its range or commonest values. */
async function statistics(content: Content, signal?: AbortSignal): Promise<JsonObject> {
  const { value } = content;
  if (content.kind === "text") {
    return {
      count: countLines(content.value),
      unit: "lines",
      bytes: countBytes(content.value),
    };
  }
  const { rows, path } = mainRows(value) ?? { rows: [value], path: [] };
  const beside = fieldsBeside(value, path);
  return {
    count: rows.length,
    ...(path.length > 0 && { path: pathText(path) }),
    fields: await describeFields(rows, signal),
    ...(Object.keys(beside).length > 0 && { other_fields: beside }),
  };
}

/** The small fields beside the rows, such as a cursor, which say whether these rows are all. */
function fieldsBeside(value: JsonValue, [key, ...rest]: string[]): JsonObject {
  if (key === undefined || !isJsonObject(value)) return {};
  const entries = Object.entries(value).flatMap(([name, item]): [string, JsonValue][] => {
    if (name !== key) {
      return [[name, sizeOf(item, MAX_SIZE_BESIDE) <= MAX_SIZE_BESIDE ? item : TRUNCATION_MARKER]];
    }
    const inner = fieldsBeside(item, rest);
    return Object.keys(inner).length > 0 ? [[name, inner]] : [];
  });
  return Object.fromEntries(entries);
}

/** Whether a filter has already reduced its input to a statistic, which is then left as it is. */
async function isStatistic(result: JsonValue, unfiltered: Source): Promise<boolean> {
  if (typeof result !== "object" || result === null) return true;
  const rows = Array.isArray(result) ? result : [result];
  if (rows.length === 0 || !rows.every(hasCount)) return false;
  const { value: input } = await unfiltered.read("filter");
  return ![input, ...(mainRows(input)?.rows ?? [])].some(hasCount);
}

function hasCount(row: JsonValue): boolean {
  return isJsonObject(row) && jsonType(row.count ?? null) === "number";
}
