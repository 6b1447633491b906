// A job is one question about one result, as plain data, so that it can go to the child process.
import { type Fields, type JsonValue, parseAsWritten } from "@mcp-sluice/internal/json";
import { resultNotFound, type StoredResult } from "./contract/store.js";
import { chooseData, chooseUnread } from "./reply/choose-data.js";
import { type SideBlocks, sideBlocksOf } from "./reply/side-blocks.js";
import { textResult, valueResult } from "./result/create.js";
import { partAt, splitPartId } from "./result/parts.js";
import type { Result } from "./result/result.js";
import type { Draft } from "./stages/draft.js";
import type { Question } from "./stages/request.js";

export type Input =
  | { type: "text"; text: string; isJsonl?: boolean }
  | { type: "value"; value: JsonValue }
  /** A value that is given as its JSON. */
  | { type: "json"; text: string };

/** The text of another server's result, in which the data has yet to be found. */
interface BlocksInput {
  type: "blocks";
  forModel: Fields[];
  forUser: Fields[];
  /** The JSON of `structuredContent`. */
  structured: string | undefined;
}

export interface Stored {
  id: string;
  input: Input & { text: string };
}

export interface Job
  extends Question,
    Omit<Draft, "result" | "twin" | "found" | "unread" | "unfiltered" | "partOf"> {
  /** `held` stands for a stored result that the child process has read already. */
  input: Input | BlocksInput | { type: "held" };
  /** The steps to the string inside the result that is meant. */
  steps?: number[];
  twin?: string;
  /** The stored results that `diff` and the filter name. An id may be that of a string inside one. */
  others?: Stored[];
  earlier?: Stored;
  notes?: readonly string[];
  /** The result is only to be stored, because answering has failed. */
  onlyStores?: boolean;
}

/** A job's result, read as far as is needed to know what its data is. */
export interface Subject {
  draft: Draft;
  side?: SideBlocks;
}

export function inputOf({ kind, text }: StoredResult): Stored["input"] {
  return { type: kind === "text" ? "text" : "json", text };
}

export function openStored({ id, input }: Stored): Result {
  const { steps } = splitPartId(id);
  return steps.length > 0 ? stringIn(resultOf(input), steps) : resultOf(input);
}

export function resultOf(input: Input): Result {
  if (input.type === "value") return valueResult(input.value);
  if (input.type === "json") return valueResult(parseAsWritten(input.text), { known: input.text });
  const result = textResult(input.text, input.isJsonl);
  // Read again from the store, a single line would be one value and not one row.
  const isOneRow = input.isJsonl && !/[\r\n]/.test(input.text.trim()) && !result.json().problem;
  return isOneRow ? valueResult(result.value(), result.json()) : result;
}

/** `held` is the job's result, if it has been read before. */
export function openJob(job: Job, held?: Result): Subject {
  const { input, params, unreadable, stored, partial, stats, showRows, steps = [] } = job;
  const asText = unreadable ? "always" : job.asText;
  if (input.type === "blocks") {
    const choice = (unreadable ? chooseUnread : chooseData)(
      input.forModel,
      input.structured,
      params,
    );
    const draft = { result: choice.result, twin: choice.twin, asText } satisfies Draft;
    return { draft, side: sideBlocksOf(choice, input.forUser) };
  }

  const whole = held ?? readInput(input, unreadable);
  const result = steps.length > 0 ? stringIn(whole, steps) : whole;
  const twin = job.twin === undefined ? undefined : textResult(job.twin);
  return { draft: { result, twin, asText, stored, partial, stats, showRows } };
}

function readInput(input: Input | { type: "held" }, unreadable: string | undefined): Result {
  if (input.type === "held") throw resultNotFound();
  return unreadable && input.type !== "value" ? textResult(input.text) : resultOf(input);
}

function stringIn(result: Result, steps: number[]): Result {
  const value = partAt(result.value(), steps);
  if (typeof value !== "string") throw resultNotFound();
  return result.stringAt({ value, steps });
}
