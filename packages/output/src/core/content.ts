// The forms that a result takes on its way through the pipeline.
import type { Format } from "@mcp-sluice/formatters";
import { type JsonObject, type JsonValue, stringifyJson } from "@mcp-sluice/internal/json";
import { stringifyInPieces } from "./large-json.js";
import { checkResultSize, resultTooLarge } from "./limits.js";
import type { OutputOptions } from "./options.js";
import type { ReadParams } from "./params.js";

/** One call, as every stage sees it. */
export interface Request {
  params: ReadParams;
  options: OutputOptions;
  /** The warnings for the notice. Any stage may add one. */
  notes: Set<string>;
  /** Texts that go out beside the answer, and so take a part of its budget. */
  beside?: readonly string[];
  /** `rows` if the caller gave the tool a row limit, and `overview` for a short first answer of anything. */
  wants?: "rows" | "overview";
  /** Nobody asked for another form, so an answer is the text as it was sent, or else has a notice. */
  keepsBytes?: boolean;
}

export type Content = Value | Text | DeferredRows;

export interface Value {
  kind: "value";
  value: JsonValue;
  /** The text that it was read from, if reading that text again gives this value. */
  source?: string;
  /** Its JSON as it was written, which knows the order of keys and the spelling of numbers. */
  json?: () => string;
}

/** Text that is not read as data. */
interface Text {
  kind: "text";
  value: string;
}

/** Rows that lack the deferred fields of the named tool. */
export interface DeferredRows {
  kind: "deferred";
  value: JsonObject[];
  tool: string;
  /** Later calls read these same rows, so the tool's loader, which could change them, gets copies. */
  areShared?: boolean;
}

/** A result that is read only when a stage asks, since most filters need little of a large one. */
export interface Source {
  /** What is read depends on its purpose: a string may stay text for a page and be JSON for jq. */
  read(purpose: "page" | "search" | "rows" | "filter"): Promise<Content>;
  /** Set if the result came as a string. */
  text?: string;
  /** Set if the result is rows that a filter can run on without having all of each. */
  incomplete?: IncompleteRows;
  /** The same for rows inside an object, such as those under `items`. */
  rowsUnder?(keys: string[]): IncompleteRows | undefined;
}

export interface IncompleteRows {
  /** The rows with at least these fields, or undefined if that cannot be had cheaply. */
  withFields(keys: string[]): Promise<RowsView | undefined>;
  /** For rows that are still text: the same rows, a few at a time. */
  batches?: () => Iterable<{ rows: IncompleteRows; whole: () => JsonValue[] }>;
}

export interface RowsView {
  rows: JsonValue[];
  /** Whether this object may lack fields. A filter can pass one on, but not look at all of it. */
  isIncomplete: (value: JsonValue) => boolean;
  /** The same objects with all their fields, or undefined if that takes reading everything. */
  complete(objects: JsonValue[]): Promise<JsonValue[] | undefined>;
  /** Some of the rows, still incomplete, so that only those of one page need be loaded. */
  select?(rows: JsonValue[]): Content;
}

/** What one stage hands to the next. */
export interface Draft {
  data: Source;
  /** Set while the data is a value that the store holds already. */
  stored?: { id: string; format: Format };
  /** Gives the same result in the other form that the server sent, for a filter that fails on this one. */
  twin?: () => Promise<string | undefined>;
  /** The filter's input, once a filter has run. */
  unfiltered?: Source;
  /** Statistics to show before the data. */
  stats?: JsonObject;
  /** The tool's default row limit. */
  showRows?: number;
}

export function serialize(value: JsonValue): string {
  try {
    return checkResultSize(stringifyJson(value));
  } catch (error) {
    return rethrowAsLimit(error);
  }
}

/** The same, with pauses for other calls. */
export function serializeInPieces(value: JsonValue): Promise<string> {
  return stringifyInPieces(value).then(checkResultSize, rethrowAsLimit);
}

/** V8 has its own limit on a string's length, which callers are told of as Sluice's limit. */
function rethrowAsLimit(error: unknown): never {
  throw error instanceof RangeError ? resultTooLarge() : error;
}
