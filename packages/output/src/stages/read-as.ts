import { ToolError } from "@mcp-sluice/internal/errors";
import { textResult, valueResult } from "../result/create.js";
import { isJsonObject } from "@mcp-sluice/internal/json";
import { fieldsReadBy } from "./jq/fields.js";
import { findInValue } from "../result/find-data.js";
import { markdownOf } from "../result/reading-of.js";
import { READERS } from "../result/readers/index.js";
import type { DataSearch, FoundData } from "../result/result.js";
import type { Draft } from "./draft.js";
import type { Request } from "./request.js";

export const AS_MARKDOWN = 'This is from the page as markdown; read_as "text" gives its HTML.';

/** The stage that turns a web page into markdown for a caller who searches it or names a place in it. */
export function readPage(draft: Draft, { params, notes }: Request): Draft {
  const { read_as: name, grep, query, section, line } = params;
  const isWanted = name
    ? name === "html" && section
    : grep || query || section || line !== undefined;
  const page = isWanted && draft.asText !== "always" && markdownOf(draft.result, notes);
  if (!page) return draft;
  notes.add(AS_MARKDOWN);
  return { result: page, asText: "always", unread: draft };
}

/** The stage for `read_as`. Without it, whatever computes on a text gets the data that it holds. */
export function readAs(draft: Draft, request: Request): Draft {
  const { params, notes } = request;
  const { read_as: name } = params;
  const computes =
    params.jq_filter || params.stats_only || params.stats_first || params.content_summary;
  if (!name) {
    const { found } = computes && !params.grep && !params.query ? dataIn(draft, request) : {};
    return found && !params.diff ? { ...draftOf(found, draft, notes), unread: draft } : draft;
  }
  // A section of a page was cut from its markdown.
  if (name === "html" && params.section) return draft;
  const { result, showRows, partOf } = draft;
  const isValue = result.text === undefined && typeof result.value() !== "string";
  if (name === "text") {
    const text = isValue ? textResult(result.serialized()) : result.asText();
    return { result: text, asText: "always", showRows, partOf };
  }

  const named = name === "data" ? undefined : name;
  if (isValue && (named === "json" || named === "jsonl")) return draft;
  const { found, problem } = result.dataInside(named, notes);
  if (found) {
    const { readable } = found.reading;
    if (readable === undefined || (computes && !params.grep)) return draftOf(found, draft, notes);
    return { result: textResult(readable), asText: "always" };
  }
  if (isValue && !named) return draft;
  if (problem) throw problem;
  const message = named
    ? `The result holds nothing that reads as ${READERS[named].label}.`
    : "The result holds nothing that is plainly data. A table of only one column or one row of words, or a header alone, cannot be told from prose.";
  throw new ToolError("UNREADABLE_DATA", message, {
    suggestion: 'Name its kind in read_as, such as "csv", or leave that out and use grep or query.',
  });
}

function draftOf(found: FoundData, { showRows }: Draft, notes: Set<string>): Draft {
  for (const note of notesOn(found)) notes.add(note);
  return { result: valueResult(found.reading.value, found.reading), showRows, found };
}

export function notesOn({ notes, path }: FoundData): string[] {
  return path ? [...notes, `This is the data inside the string ${path}.`] : notes;
}

/** The data in a text, or in the string that is most of an object, unless the filter reads that object. */
export function dataIn({ result, asText }: Draft, { params, notes }: Request): DataSearch {
  if (asText === "always") return {};
  const value = result.value();
  if (typeof value === "string") return result.dataInside(undefined, notes);
  if (!isJsonObject(value)) return {};
  const [first] = fieldsReadBy(params.jq_filter ?? "");
  if (first && Object.hasOwn(value, first.name)) return {};
  const { found } = findInValue(result, value, undefined);
  // A string in a list is one row among others, however long it is.
  return found?.path?.includes("[") ? {} : { found };
}
