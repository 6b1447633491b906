import { ToolError } from "@mcp-sluice/internal/errors";
import { callText } from "../core/answer.js";
import { type Content, type Draft, type Request, serialize } from "../core/content.js";
import { loadAllFields } from "../read/deferred.js";
import { describeData, type FoundData, findData, findInValue } from "../read/find-data.js";
import { sourceOf } from "../read/read.js";
import { READERS } from "../read/readers/index.js";
import { storeDraft } from "../stores/results.js";

/** The stage for `read_as`. */
export async function readAs(draft: Draft, request: Request): Promise<Draft> {
  const { params, options, notes } = request;
  const { read_as: name } = params;
  if (!name) return draft;
  const as = (content: Content): Draft => ({
    data: sourceOf(content, request),
    showRows: draft.showRows,
  });
  const { text } = draft.data;
  const value = text ?? (await loadAllFields(await draft.data.read("rows"), options)).value;
  if (name === "text") {
    return as({
      kind: "text",
      value: typeof value === "string" ? value.toWellFormed() : serialize(value),
    });
  }

  const named = name === "data" ? undefined : name;
  const isValue = typeof value !== "string";
  if (isValue && (named === "json" || named === "jsonl")) return draft;
  const { found, problem } = isValue
    ? await findInValue(value, named)
    : await findData(value.toWellFormed(), named, notes);
  if (found) {
    for (const note of found.notes) notes.add(note);
    if (found.path) notes.add(`This is the data inside the string ${found.path}.`);
    return as(found.content);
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
export async function unreadData(
  { value }: Content,
  request: Request,
): Promise<FoundData | undefined> {
  if (request.params.read_as) return undefined;
  const search =
    typeof value === "string"
      ? findData(value, undefined, request.notes)
      : findInValue(value, undefined);
  return (await search).found;
}

/** Says that a stage worked on a string although it holds data, and gives the call for that data. */
export async function mentionUnreadData(
  content: Content,
  draft: Draft,
  request: Request,
): Promise<boolean> {
  const found = await unreadData(content, request);
  if (!found) return false;
  const { params, options, notes } = request;
  const id = await storeDraft(draft, request);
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
