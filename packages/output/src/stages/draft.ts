import type { Format } from "@mcp-sluice/formatters";
import { ToolError } from "@mcp-sluice/internal/errors";
import type { JsonObject, JsonValue } from "@mcp-sluice/internal/json";
import { startsLikeJson } from "../result/readers/json.js";
import type { FoundData, Result } from "../result/result.js";
import type { FilterInput } from "./jq/run-filter.js";
import type { Request } from "./request.js";

/** A broad search would otherwise fill the whole budget before the caller has seen how broad it is. */
export const FINDINGS_TOKENS = 700;

/** What one stage hands to the next. */
export interface Draft {
  result: Result;
  /** Keeps a text from being read as JSON. With `unless asked`, a filter or a format still does. */
  asText?: "always" | "unless asked";
  /** Set while the result is one that the store holds already. */
  stored?: { id: string; format: Format };
  /** The same result in the other form that the server sent, for a filter that fails on this one. */
  twin?: Result;
  /** Set if the result is the data that was found in a text. */
  found?: FoundData;
  /** The draft in which that data was found, if nobody asked for it with `read_as`. */
  unread?: Draft;
  /** Set if most rows still lack a tool's deferred fields. These rows are stored in their place. */
  partial?: { tool: string; rows: JsonObject[] };
  /** The filter's input, once a filter has run. */
  unfiltered?: JsonValue;
  /** The result is a statistic already. */
  isTally?: true;
  /** Statistics to show before the data. */
  stats?: JsonObject;
  /** Set for findings or a section, which get no map: the most tokens that its first page takes by default. */
  pageTokens?: number;
  /** The id of the stored text of which this is one section. */
  partOf?: string;
  /** The tool's default row limit. */
  showRows?: number;
}

/** The result's data, or its text if it is not JSON. Whatever is odd about it is noted. */
export function dataOf({ result, asText }: Draft, notes: Set<string>): JsonValue {
  const { text } = result;
  if (text !== undefined && asText === "always") return text;
  const value = result.value();
  if (value !== text) {
    const { note } = result.json();
    if (note) notes.add(note);
  } else if (startsLikeJson(text)) {
    const problem = damageIn(result, notes);
    if (problem) notes.add(`${problem.message} It was read as text.`);
  }
  return value;
}

/** What `grep` and `query` look through. */
export function searchedIn(draft: Draft, { params, notes }: Request): JsonValue {
  const isText = draft.asText !== undefined || params.output_format === "text";
  return (isText ? draft.result.text : undefined) ?? dataOf(draft, notes);
}

/** Whether a stage after the search will work on its rows. */
export function computesLater(params: Request["params"]): boolean {
  return Boolean(
    params.jq_filter || params.stats_only || params.stats_first || params.content_summary,
  );
}

/** Whether what a search finds goes straight to a model, for which plain lines are cheaper than rows. */
export function isReadByModel({ params, options }: Request): boolean {
  return (
    !computesLater(params) && !options.structured && (params.output_format ?? "auto") === "auto"
  );
}

/** What jq gets. Only a filter takes a lone number or a quoted string for JSON. */
export function filterInputOf({ result, asText, found }: Draft, notes: Set<string>): FilterInput {
  const { value, json, note } = asText === "always" ? {} : result.json();
  if (note) notes.add(note);
  if (value !== undefined) return { value, json, textColumns: found?.reading.textColumns };
  // jq on half a document would answer wrongly.
  const problem = asText === "always" ? undefined : damageIn(result, notes);
  if (problem) throw problem;
  return { value: result.asText().text, isText: true };
}

/** A Python literal, or JSON with prose after it, starts like JSON and is not broken. */
function damageIn(result: Result, notes: Set<string>): ToolError | undefined {
  const { problem } = result.json();
  const search = problem && result.dataInside(undefined, notes);
  return !search || search.found ? undefined : (search.problem ?? problem);
}
