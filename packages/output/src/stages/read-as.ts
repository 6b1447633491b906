import { ToolError } from "@mcp-sluice/internal/errors";
import { callText } from "../contract/answer.js";
import { textResult, valueResult } from "../result/create.js";
import { describeData, findInValue } from "../result/find-data.js";
import { READERS } from "../result/readers/index.js";
import type { FoundData, Result } from "../result/result.js";
import type { Draft } from "./draft.js";
import type { Request } from "./request.js";
import { idOf } from "./to-store.js";

/** The stage for `read_as`. */
export function readAs(draft: Draft, request: Request): Draft {
  const { params, notes } = request;
  const { read_as: name } = params;
  if (!name) return draft;
  const { result, showRows } = draft;
  const isValue = result.text === undefined && typeof result.value() !== "string";
  if (name === "text") {
    const text = isValue ? textResult(result.serialized()) : result.asText();
    return { result: text, asText: "always", showRows };
  }

  const named = name === "data" ? undefined : name;
  if (isValue && (named === "json" || named === "jsonl")) return draft;
  const { found, problem } = result.dataInside(named, notes);
  if (found) {
    for (const note of found.notes) notes.add(note);
    if (found.path) notes.add(`This is the data inside the string ${found.path}.`);
    return { result: valueResult(found.reading.value, found.reading), showRows };
  }
  if (isValue && !named) return draft;
  const kind = named ? READERS[named].label : "data";
  throw (
    problem ??
    new ToolError("UNREADABLE_DATA", `The result holds nothing that reads as ${kind}.`, {
      suggestion: "Name another reader in read_as, or leave it out and use grep or query.",
    })
  );
}

/** The data inside a text, or inside the string that is most of a value, that was not read. */
export function unreadData(result: Result, { params, notes }: Request): FoundData | undefined {
  if (params.read_as) return undefined;
  const value = result.value();
  if (typeof value === "string") return result.dataInside(undefined, notes).found;
  return findInValue(result, value, undefined).found;
}

/** Says that a stage worked on a string although it holds data, and gives the call for that data. */
export function mentionUnreadData(draft: Draft, request: Request): boolean {
  const found = unreadData(draft.result, request);
  if (!found) return false;
  const { params, options, notes } = request;
  const id = idOf(draft, request);
  const { jq_filter, stats_only, content_summary } = params;
  // A filter that reaches into the wrapper, or takes the text apart, would not fit the data.
  const isForText =
    found.path || /\b(?:splits?|scan|capture|match|fromjson)\b/.test(jq_filter ?? "");
  const asked = Object.entries({
    jq_filter: jq_filter && isForText ? "length" : jq_filter,
    stats_only,
    content_summary,
  });
  const args = Object.fromEntries(asked.flatMap(([key, given]) => (given ? [[key, given]] : [])));
  const call = id ? callText({ id, read_as: "data", ...args }, options) : 'add read_as "data"';
  const holder = found.path ? `The string ${found.path}` : "The result is one string, which";
  notes.add(`${holder} holds ${describeData(found)}. To work on that: ${call}`);
  return true;
}
