import type { Format } from "@mcp-sluice/formatters";
import type { ResultStore, StoredResult } from "./store.js";

/** The tool author's settings. The caller's parameters override the defaults among them. */
export interface Settings {
  /** Default for `max_output_bytes`: 51,200. `Infinity` turns it off. */
  maxBytes?: number;
  /** Default for `max_output_tokens`: 8,000. `Infinity` turns it off. */
  maxTokens?: number;
  /** Counts tokens for the budget, in place of the estimate. It is called many times for a page. */
  countTokens?: (text: string) => number;
  /** The most bytes that a caller may ask for: 128 KiB, or `maxBytes` if that is more. */
  ceilingBytes?: number;
  /** Default for `output_format`: `auto`. */
  format?: Format;
  /** Default for `max_message_length`: 0, which is off. */
  maxMessageLength?: number;
  /** The fields that `content_summary` keeps. By default, ids, names, paths, times and status. */
  summaryFields?: readonly string[];
  /** Answers with `structuredContent`, as `{ response: { success, ... } }`. */
  structured?: boolean;
  /** The name that notices give to the paging tool. Default: `read_result`. */
  readToolName?: string;
  /** The client's `clientInfo.name`. For a known one, the default page is one that it shows whole. */
  clientName?: string;
  /** Joins the data and the notice into one text block, for clients that show only the first. */
  singleBlock?: boolean;
}

/** Where results are kept, and what else only the I/O round the core needs. */
export interface HostOptions extends Settings {
  /** How to load deferred fields, by name. `readResult` needs the same. */
  deferred?: ReadonlyMap<string, DeferredFields>;
  /** Where cut results are kept. Default: one memory store for the process. */
  store?: ResultStore;
  /** Who may read a cut result back. */
  owner?: string;
  /** Throws a failed filter's `ToolError`, for callers that have no tool call to protect. */
  throwErrors?: boolean;
  signal?: AbortSignal;
}

/** The settings, and what one call says of its own data. */
export interface OutputOptions extends HostOptions {
  /** Shows at most this many rows. Filters and statistics still see them all. */
  showRows?: number;
  /** Warnings to put in the notice. */
  notes?: readonly string[];
  /**
   * How to read a string. `auto`, the default, finds JSON or JSONL in it. `text` looks only when
   * the caller asks for a filter, statistics or a format. `jsonl` makes rows even of one line.
   */
  readAs?: "auto" | "text" | "jsonl";
  /** The data is rows that lack the fields deferred under this name. */
  partial?: string;
}

/** Fields that are too costly to load for every row, so they are loaded when shown or filtered. */
export interface DeferredFields {
  fields: readonly string[];
  /** For each row, in order, an object with at least the wanted fields that the row has. */
  load(
    rows: readonly Readonly<Record<string, unknown>>[],
    request: { fields: readonly string[]; signal: AbortSignal },
  ): Promise<Record<string, unknown>[]>;
}

/** An MCP tool result, ready to return from a handler. */
export type OutputResult = {
  content: { type: "text"; text: string }[];
  structuredContent?: Record<string, unknown>;
  isError?: true;
};

/** What Sluice's own callers know beyond that. */
export interface CallOptions extends OutputOptions {
  /** Recorded with each result that is stored. */
  origin?: Pick<StoredResult, "server" | "tool">;
  /** No other call is waiting in this process, as in `sluice filter`. */
  isAlone?: boolean;
  /** The call did not come over a network, so a file on this machine is of use to its client. */
  isLocal?: boolean;
  /** A file that holds the result already. Nothing is stored, and the notice names this file. */
  savedAs?: string;
  /** One object for each connection, in which the last result that was cut on it is remembered. */
  lastCut?: { result?: { owner: string | undefined; id: string; record: StoredResult } };
}
