// Decides where the core runs: in this process, or in a child if it could hold up other calls.
import { ToolError } from "@mcp-sluice/internal/errors";
import { answerJob, type Outcome } from "../answer.js";
import { LARGE_TEXT, serialize } from "../contract/limits.js";
import { meterFor, NeedsChild } from "../contract/meter.js";
import type { CallOptions, Settings } from "../contract/options.js";
import { type Input, type Job, openJob } from "../job.js";
import { mainStrings } from "../result/parts.js";
import { startsLikeJson } from "../result/readers/json.js";
import type { Means, ToStore } from "../stages/request.js";
import { type SentToStore, textsIn } from "./messages.js";
import { runInChild } from "./pool.js";
import { withLibraries } from "./with-libraries.js";
import { NoChild } from "./worker.js";

/** How long a filter or a pattern may run in a server's own process. */
export const INLINE_MS = 100;

export interface Place extends CallOptions {
  /** For a stored result: its name in the child, and how to get it if the child has lost it. */
  held?: { key: string; load: () => Promise<Input> };
}

export async function compute(job: Job, place: Place): Promise<Outcome> {
  place.signal?.throwIfAborted();
  // A command that serves nobody else reads JSON here, which is quickest. Other formats can run out
  // of memory, which only a child survives.
  const isAlone = place.isAlone && "text" in job.input && startsLikeJson(job.input.text);
  if (isAlone || !holdsLargeText(job)) {
    try {
      return await inline(job, { meter: meterFor(isAlone ? Infinity : INLINE_MS), jq: needsChild });
    } catch (error) {
      if (!(error instanceof NeedsChild)) throw error;
    }
  }
  try {
    return await inChild(job, place);
  } catch (error) {
    if (!(error instanceof NoChild)) throw error;
    const input = job.input.type === "held" ? await place.held?.load() : undefined;
    return inline({ ...job, input: input ?? job.input }, { meter: meterFor(Infinity), jq: noJq });
  }
}

export function needsChild(): never {
  throw new NeedsChild();
}

export function noJq(): never {
  throw new ToolError("JQ_UNAVAILABLE", "This server's runtime can run only simple jq filters.", {
    suggestion:
      "Use only paths, slices, {…}, […], comparisons, arithmetic, //, and, or, not, length, keys, map, select, " +
      "add, first, last, reverse, sort, unique, min, max, sort_by, group_by, unique_by, min_by, max_by, count_by, sum_by, floor, " +
      "round, ascii_downcase, startswith, endswith, contains, and test with a plain pattern, " +
      "on values of the right type. Paging and grep work too.",
  });
}

/** Rows that a tool holds already stay here, since sending them would cost more than the work. */
function holdsLargeText(job: Job): boolean {
  const { input } = job;
  if (input.type === "held" || lengthOf(job) >= LARGE_TEXT) return true;
  return input.type === "value" && mainStrings(input.value, Infinity, LARGE_TEXT / 8).length > 0;
}

function lengthOf(job: Job): number {
  return textsIn(job).reduce((sum, { length }) => sum + length, 0);
}

function inline(job: Job, means: Means): Promise<Outcome> {
  const subject = openJob(job);
  return withLibraries(() => answerJob(subject, job, means));
}

async function inChild(given: Job, { owner = "", signal, held }: Place): Promise<Outcome> {
  const { input, options } = given;
  const job: Job = {
    ...given,
    input: input.type === "value" ? { type: "json", text: serialize(input.value) } : input,
    options: plainSettings(options),
  };
  const { countTokens } = options;
  const key = job.unreadable ? undefined : held?.key;
  const { answer, toStore } = await runInChild({
    task: { type: "answer", job, owner, key, countsTokens: countTokens !== undefined },
    reply: (question) => (question.type === "count" ? countTokens?.(question.text) : held?.load()),
    size: lengthOf(job),
    owner,
    key,
    signal,
  });
  const texts = textsIn(job);
  const withText = ({ id, header, text }: SentToStore): ToStore => ({
    id,
    record: { ...header, text: typeof text === "string" ? text : (texts[text] ?? "") },
  });
  return { answer, toStore: toStore.map(withText) };
}

/** The options object may also hold a store and functions, which cannot be sent. */
function plainSettings(options: Settings): Settings {
  const { maxBytes, maxTokens, ceilingBytes, format, maxMessageLength, summaryFields } = options;
  const { structured, readToolName, clientName, singleBlock } = options;
  return {
    maxBytes,
    maxTokens,
    ceilingBytes,
    format,
    maxMessageLength,
    summaryFields,
    structured,
    readToolName,
    clientName,
    singleBlock,
  } satisfies Record<Exclude<keyof Settings, "countTokens">, unknown>;
}
