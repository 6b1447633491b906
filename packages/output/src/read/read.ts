// The first stage. It looks at nothing yet, and gives the later stages a way to read the result.
import type { Format } from "@mcp-sluice/formatters";
import { isJsonObject, toJsonValue } from "@mcp-sluice/internal/json";
import type { Content, Request, Source } from "../core/content.js";
import { checkResultSize } from "../core/limits.js";
import { markText } from "../core/marks.js";
import { partAt } from "../core/parts.js";
import { LARGE_TEXT, paceIfLarge, remembering } from "../core/recent.js";
import type { StoredResult } from "../core/store.js";
import { rowsInText, rowsUnder } from "./batches.js";
import { deferredRows, incompleteDeferred, loadAllFields } from "./deferred.js";
import { findData } from "./find-data.js";
import { holdsOnlyContainers, readJsonLines, readJsonText, readJsonValue } from "./readers/json.js";
import type { Reading } from "./readers/reader.js";
import { uncheckedRows } from "./unchecked.js";

// Below this size, reading everything takes too little time to be worth avoiding.
const MANY_ROWS = 1000;

const QUOTING_FORMATS: (Format | undefined)[] = ["json", "jsonl", "toon"];

const isWellFormed = /* @__PURE__ */ remembering(async (text) => {
  await paceIfLarge(text);
  return text.isWellFormed();
});

/** A tool's data as a source. */
export function read(data: unknown, request: Request): Source {
  const { partial, readAs = "auto" } = request.options;
  if (partial !== undefined) return sourceOf(deferredRows(toJsonValue(data), partial), request);
  if (typeof data === "string") return textSource(data, readAs, request);
  const isLong = Array.isArray(data) && data.length >= MANY_ROWS && !("toJSON" in data);
  return {
    read: async () => ({ kind: "value", value: toJsonValue(data) }),
    incomplete: isLong ? uncheckedRows(data) : undefined,
  };
}

/** A stored result as a source. */
export async function readStored(
  { kind, text, format }: StoredResult,
  request: Request,
): Promise<Source> {
  if (kind === "text") return textSource(text, format === "text" ? "text" : "auto", request);
  const value = await readJsonValue(text);
  if (kind === "value") return sourceOf({ kind, value }, request);
  const { rows, tool } = isJsonObject(value) ? value : {};
  const content = deferredRows(rows, typeof tool === "string" ? tool : "");
  return sourceOf({ ...content, areShared: true }, request);
}

/** A part of a source, by the steps in its id. A string is text, like a tool's own. */
export async function readPart(
  source: Source,
  steps: number[],
  request: Request,
): Promise<Source | undefined> {
  const { value } = await loadAllFields(await source.read("rows"), request.options);
  const part = partAt(value, steps);
  return typeof part === "string" ? textSource(part, "text", request) : undefined;
}

/** Content that has been read or computed already, as the source for the next stage. */
export function sourceOf(content: Content, { options }: Request): Source {
  return {
    read: async () => content,
    incomplete: content.kind === "deferred" ? incompleteDeferred(content, options) : undefined,
  };
}

function textSource(given: string, readAs: "auto" | "text" | "jsonl", request: Request): Source {
  const text = checkResultSize(given);
  const format = request.params.output_format;
  return {
    text,
    incomplete: text.length >= LARGE_TEXT ? rowsInText(text, readAs === "jsonl") : undefined,
    rowsUnder: (keys) =>
      text.length >= LARGE_TEXT && readAs !== "jsonl" ? rowsUnder(text, keys) : undefined,
    async read(purpose) {
      const source = (await isWellFormed(text)) ? text : text.toWellFormed();
      const staysText = format === undefined ? readAs === "text" : format === "text";
      const isSearchedAsText = purpose === "search" && (readAs === "text" || format === "text");
      if (isSearchedAsText || (staysText && purpose === "page")) {
        await markText(source);
        return { kind: "text", value: source };
      }

      // Only a filter takes a lone number or a quoted string for JSON.
      const mayBeJson = purpose === "filter" || readAs === "jsonl" || /^\s*[[{]/.test(source);
      const reading: Reading = mayBeJson
        ? await (readAs === "jsonl" ? readJsonLines : readJsonText)(source)
        : {};
      const { value, json, note } = reading;
      const isAsked = purpose === "filter" || readAs === "jsonl";
      if (value !== undefined && (isAsked || holdsOnlyContainers(reading))) {
        if (note) request.notes.add(note);
        return { kind: "value", value, json, source: reading.source };
      }
      // A Python literal, or JSON with prose after it, starts like JSON and is not broken.
      const holdsData = reading.problem && (await findData(source, undefined, request.notes)).found;
      const problem = holdsData ? undefined : reading.problem;
      // jq on half a document would answer wrongly.
      if (problem && purpose === "filter") throw problem;
      if (problem) request.notes.add(`${problem.message} It was read as text.`);
      await markText(source);
      const isQuoted = purpose === "page" && QUOTING_FORMATS.includes(format);
      return { kind: isQuoted ? "value" : "text", value: source };
    },
  };
}
