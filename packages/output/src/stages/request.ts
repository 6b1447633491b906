import type { Meter } from "../contract/meter.js";
import type { Settings } from "../contract/options.js";
import type { ReadParams } from "../contract/params.js";
import type { StoredResult } from "../contract/store.js";
import type { Result } from "../result/result.js";
import type { RealJq } from "./jq/real-jq.js";

/** What is asked of a result. It is plain data, apart from `countTokens`. */
export interface Question {
  params: ReadParams;
  options: Settings;
  /** `rows` if the caller gave the tool a row limit, and `overview` for a short first answer of anything. */
  wants?: "rows" | "overview";
  /** Nobody asked for another form, so an answer is the text as it was sent, or else has a notice. */
  keepsBytes?: boolean;
  /** Why the result cannot be parsed or mapped, once an attempt has run out of memory or time. */
  unreadable?: string;
  /** Set if nothing is to be stored. It is what the notice says in place of its calls. */
  unstored?: string;
  /** Where the store puts its files, if the caller can read them. */
  files?: { folder: string; owner: string };
}

/** What the place where the core runs provides. */
export interface Means {
  meter: Meter;
  jq: RealJq;
}

/** One call, as every stage sees it. */
export interface Request extends Question, Means {
  /** The stored results that `diff` and the filter name, by id. */
  others: ReadonlyMap<string, Result>;
  /** The last result that was cut on this connection. */
  earlier: { id: string; length: number; read: () => Result } | undefined;
  /** The warnings for the notice. Any stage may add one. */
  notes: Set<string>;
  /** Texts that go out beside the answer, and so take a part of its budget. */
  beside: readonly string[];
  /** What the answer's ids name. The edge stores these before the answer goes out. */
  toStore: ToStore[];
}

export interface ToStore {
  id: string;
  record: StoredResult;
  /** The record as it has been read so far, which a later call can use. */
  result?: Result;
}
