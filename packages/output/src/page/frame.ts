import type { Format } from "@mcp-sluice/formatters";
import type { JsonValue } from "@mcp-sluice/internal/json";
import type { Budget } from "../contract/budget.js";

/** Arguments for `read_result`, less the id. */
type ReadCall = {
  offset?: number;
  jq_filter?: string;
  output_format?: Format;
};

/** A call that a notice offers. With `steps`, it is on that string inside the result. */
export interface OfferedCall {
  label: string;
  call: ReadCall;
  steps?: number[];
}

/** What one reply shows, and how to get the rest. */
export interface Page {
  data: JsonValue;
  format: Format;
  /** The data as text, if it is not what `format` gives. */
  encoded?: string;
  cut?: Cut;
}

export interface Cut {
  shown: number;
  total: number;
  /** Such as "rows", "rows of .items" or "bytes". */
  unit: string;
  offset: number;
  /** All the data is shown, but not as it was written. */
  isReencoded?: true;
  /** A remark on this very cut, which follows the map. */
  hint?: string;
  /** The calls that get what is missing. The last is the one to make next. */
  calls: OfferedCall[];
}

/** What a page is fitted to. */
export interface Frame {
  format: Format;
  /** The most that the data may take. */
  budget: Budget;
  /** Whether the whole reply, notice and all, would be within the budget. */
  fits: (page: Page) => boolean;
  /** The share of the budget that it would take. */
  fullness: (page: Page) => number;
  /** The caller's offset. Undefined for a first answer. */
  offset: number | undefined;
  showRows: number;
  maxMessageLength: number;
  /** The most characters of a text to show. */
  length?: number;
  /** Whether the data goes out as text alone, in which a table can state a column once. */
  mayStateRules: boolean;
}
