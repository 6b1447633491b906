import { ToolError } from "@mcp-sluice/internal/errors";
import type { JsonValue } from "@mcp-sluice/internal/json";
import type { ReaderName } from "../contract/params.js";
import type { Structure } from "../text/structure.js";
import type { Mark } from "./marks.js";
import type { Part } from "./parts.js";
import type { Reading } from "./readers/reader.js";
import type { Rows } from "./rows.js";

/**
 * What a tool returned, or what a stage made of it. It never changes, and whatever is worked out
 * from it is worked out once, on first use.
 */
export interface Result {
  /** The original, if it came as text. */
  text: string | undefined;
  /** The whole of it as JSON of any kind, or the reason why it is not that. */
  json(): Reading;
  /** Its objects and arrays. Any other text is one string. */
  value(): JsonValue;
  /** The array by which it is paged. */
  rows(): Rows | undefined;
  /** The original, or else the value's JSON. */
  serialized(): string;
  /** The original, or else the value in the format `text`. */
  asText(): TextResult;
  /** One of its strings, as a result of its own. */
  stringAt(part: Pick<Part<string>, "value" | "steps">): TextResult;
  /** The data in its text or main string. `remarks` were joined to the text, and are not data. */
  dataInside(reader?: ReaderName, remarks?: Iterable<string>): DataSearch;
}

export interface TextResult extends Result {
  text: string;
  marks: () => Mark[];
  /** What kind of text it is, and its sections. */
  structure: () => Structure;
}

export interface FoundData {
  reading: Reading & { value: JsonValue };
  reader: ReaderName;
  label: string;
  /** The path of the string that holds it, if it is inside a value. */
  path?: string;
  notes: string[];
}

export interface DataSearch {
  found?: FoundData;
  /** Why the text, which looks like data, cannot be read. */
  problem?: ToolError;
}
