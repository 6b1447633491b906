import {
  isContainer,
  isJsonObject,
  type JsonObject,
  jsonType,
  type JsonValue,
  objectOf,
} from "@mcp-sluice/internal/json";
import { countLines, TRUNCATION_MARKER } from "@mcp-sluice/internal/text";
import { describeFields } from "../profile/statistics.js";
import { valueResult } from "../result/create.js";
import type { TextResult } from "../result/result.js";
import { mainRows, pathText } from "../result/rows.js";
import { sizeOf } from "../result/size.js";
import { kindsIn, templateOf } from "../text/logs/kinds.js";
import { dataOf, type Draft } from "./draft.js";
import type { Request } from "./request.js";

const MAX_SIZE_BESIDE = 300;

/** The stage for `stats_only` and `stats_first`. */
export function addStatistics(draft: Draft, request: Request): Draft {
  const { stats_only, stats_first } = request.params;
  if ((!stats_only && !stats_first) || draft.isTally) return draft;
  const value = dataOf(draft, request.notes);
  const { result, unfiltered } = draft;
  const isCounted = unfiltered !== undefined && isStatistic(value, unfiltered);
  const isText = value === result.text;
  const stats = isCounted
    ? undefined
    : isText
      ? textStatistics(result.asText())
      : statistics(value);
  // The default row limit is left behind, since it must not hide a part of a statistic.
  if (stats_only) return { result: stats ? valueResult(stats) : result, pageTokens: Infinity };
  return { ...draft, asText: isText ? "always" : undefined, stats };
}

/** With the whole of what a first answer may have had to shorten: a log's kinds, or the sections. */
function textStatistics({ text, structure }: TextResult): JsonObject {
  const { kind, sections } = structure();
  const kinds = (kind === "service log" ? kindsIn(text) : []).map((each) => {
    const { line, count, entry } = each;
    return {
      line,
      count,
      level: entry.level ?? null,
      time: entry.time ?? null,
      message: templateOf(each),
    };
  });
  return {
    count: countLines(text),
    unit: "lines",
    bytes: Buffer.byteLength(text),
    ...(kinds.length > 0 && { kinds }),
    ...(sections.length > 0 && { sections: sections.map(({ line, title }) => ({ line, title })) }),
  };
}

/** `count`, and for each field its type and its range or commonest values. */
export function statistics(value: JsonValue): JsonObject {
  const { rows, path } = mainRows(value) ?? { rows: [value], path: [] };
  const beside = fieldsBeside(value, path);
  return {
    count: rows.length,
    ...(path.length > 0 && { path: pathText(path) }),
    fields: describeFields(rows),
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
  return objectOf(entries);
}

/** Whether a filter has already reduced its input to a statistic, which is then left as it is. */
export function isStatistic(result: JsonValue, input: JsonValue): boolean {
  if (!isContainer(result)) return true;
  const rows = Array.isArray(result) ? result : [result];
  if (rows.length === 0 || !rows.every(hasCount)) return false;
  return ![input, ...(mainRows(input)?.rows ?? [])].some(hasCount);
}

function hasCount(row: JsonValue): boolean {
  return isJsonObject(row) && jsonType(row.count ?? null) === "number";
}
