// Rows whose costly fields the tool loads on demand. Loading waits, and the core cannot. So each
// step here loads what one stage needs, does that stage's work, and takes its parameter off the job.
import { ToolError } from "@mcp-sluice/internal/errors";
import {
  fieldsOf,
  isJsonObject,
  type JsonObject,
  type JsonValue,
  parseJson,
  toJsonValue,
} from "@mcp-sluice/internal/json";
import { pace } from "@mcp-sluice/internal/process";
import { meterFor, NeedsChild } from "../contract/meter.js";
import type { HostOptions } from "../contract/options.js";
import type { ReadParams } from "../contract/params.js";
import { idsIn } from "../contract/store.js";
import type { Job } from "../job.js";
import { asOneValue } from "../stages/filter.js";
import { doubtsMetBy } from "../stages/jq/doubts.js";
import { missingField } from "../stages/jq/fields.js";
import { printsAlike, restOf } from "../stages/jq/run-filter.js";
import { type Plan, plan } from "../stages/jq/shortcut/parse.js";
import { type Progress, runShortcut } from "../stages/jq/shortcut/run.js";
import { keysRead, type Node, takesEachRow } from "../stages/jq/shortcut/syntax.js";
import { isStatistic, statistics } from "../stages/stats.js";
import { keysOfRows, summaryOf, warningOfDropped } from "../stages/summary.js";
import { INLINE_MS } from "./compute.js";
import { checkFilter } from "./jq.js";
import { withLibraries } from "./with-libraries.js";

const ROWS_A_PAGE = 100;
const ROWS_AT_ONCE = 500;
const MS_TO_SORT_A_ROW = 0.003;

/** Gives the rows with the named deferred fields, or by default with all of them. */
type Load = (rows: JsonObject[], only?: readonly string[]) => Promise<JsonObject[]>;

interface Deferred {
  tool: string;
  rows: JsonObject[];
  fields: readonly string[];
  load: Load;
}

export function partialRows(rows: JsonValue | undefined): JsonObject[] {
  if (Array.isArray(rows) && rows.every(isJsonObject)) return rows;
  throw new TypeError("Partial data must be an array of objects.");
}

export function storedPartial(json: string): NonNullable<Job["partial"]> {
  const { rows, tool } = fieldsOf(parseJson(json));
  return { tool: String(tool), rows: partialRows(toJsonValue(rows)) };
}

export function wholeRows(
  { tool, rows }: NonNullable<Job["partial"]>,
  options: HostOptions,
): Promise<JsonObject[]> {
  return loaderOf(tool, options).load(rows);
}

/** A job that the core can answer without loading anything more. */
export async function withLoadedFields(given: Job, options: HostOptions): Promise<Job> {
  const { partial, ...job } = given;
  if (!partial) return given;
  const deferred = { ...partial, ...loaderOf(partial.tool, options) };
  const { params, steps = [] } = job;
  if (
    params.grep ||
    params.query ||
    params.section ||
    params.diff ||
    idsIn(params.jq_filter).length > 0 ||
    params.read_as ||
    params.line !== undefined ||
    steps.length > 0
  ) {
    return withValue(job, await deferred.load(deferred.rows));
  }
  if (params.content_summary) return summarized(job, deferred);
  if (params.jq_filter) return filtered(job, params.jq_filter, deferred, options);
  return params.stats_only || params.stats_first ? described(job, deferred) : paged(job, deferred);
}

function withValue(job: Job, value: JsonValue): Job {
  return { ...job, input: { type: "value", value } };
}

/** The job goes on with another value than the stored one, and with these parameters changed. */
function goOnWith(job: Job, value: JsonValue, done: ReadParams, note?: string): Job {
  const notes = note ? [...(job.notes ?? []), note] : job.notes;
  return { ...withValue(job, value), params: { ...job.params, ...done }, notes, stored: undefined };
}

async function summarized(job: Job, { rows, fields, load }: Deferred): Promise<Job> {
  const batches: JsonValue[] = [];
  for (let start = 0; start < rows.length; start += ROWS_AT_ONCE) {
    const whole = await load(rows.slice(start, start + ROWS_AT_ONCE));
    // A preview is a slice of a string, which would keep the whole string in memory unless copied.
    batches.push(structuredClone(summaryOf(whole, job.options.summaryFields)));
  }
  const summary = batches.flat();
  const { jq_filter } = job.params;
  const note = jq_filter && warningOfDropped([...keysOfRows(rows), ...fields], summary, jq_filter);
  return goOnWith(job, summary, { content_summary: undefined, max_message_length: 0 }, note);
}

/** The shortcut runs on the fields that it names. Only the rows that it passes on are loaded whole. */
async function filtered(
  job: Job,
  filter: string,
  deferred: Deferred,
  options: HostOptions,
): Promise<Job> {
  const { rows, load } = deferred;
  const planned = plan(filter);
  const named = await load(rows, keysRead(planned.head));
  const originals = new Map<JsonValue, JsonObject | undefined>();
  named.forEach((row, index) => originals.set(row, rows[index]));
  const isIncomplete = (value: JsonValue): boolean => originals.has(value);
  const originalsOf = (some: JsonValue[]): JsonObject[] =>
    some.map((row) => originals.get(row) ?? {});
  // The core explains a missing field, or amounts that are text, and needs the rows for that.
  const unloaded = Object.fromEntries(deferred.fields.map((field) => [field, null]));
  if (missingField(filter, [unloaded, named]) || doubtsMetBy(filter, named).length > 0) {
    return withValue(job, await load(rows));
  }
  const progress = await runWithPauses(planned, named, isIncomplete, options.signal);
  const rest = restOf(planned, progress);
  const isHandedOver = rest && !printsAlike(progress.outputs);
  if (progress.done === 0 || isHandedOver) return withValue(job, await load(rows));

  const value = rest ? rest.input : asOneValue(progress.outputs);
  if (!rest && Array.isArray(value) && value.length > 0 && value.every(isIncomplete)) {
    const partial = { tool: deferred.tool, rows: originalsOf(value) };
    return withLoadedFields({ ...goOnWith(job, null, { jq_filter: undefined }), partial }, options);
  }
  const passedOn = [...partsThat(isIncomplete, value)];
  const whole = await load(originalsOf(passedOn));
  const complete = replaced(value, new Map(passedOn.map((row, index) => [row, whole[index]])));
  if (rest) {
    // A syntax error must be reported in the caller's own filter, and not in the rest of it.
    await checkFilter(filter, options);
    return goOnWith(job, complete, { jq_filter: rest.filter });
  }
  if (!isStatistic(complete, rows)) return goOnWith(job, complete, { jq_filter: undefined });
  const counted = goOnWith(job, complete, {
    jq_filter: undefined,
    stats_only: false,
    stats_first: false,
  });
  return job.params.stats_only ? { ...counted, showRows: undefined } : counted;
}

/**
 * Only this process can load fields, so the shortcut runs here. Stages that take one row at a time
 * run on slices, with pauses between them. No stage counts as done if one takes too long.
 */
async function runWithPauses(
  { head }: Plan,
  rows: JsonObject[],
  isIncomplete: (value: JsonValue) => boolean,
  signal: AbortSignal | undefined,
): Promise<Progress> {
  const run = (parts: Node[], from: Progress, ms: number): Promise<Progress> =>
    withLibraries(() => runShortcut(parts, from, meterFor(ms), isIncomplete));
  const start = { outputs: [rows], done: 0 };
  const [first] = head.parts;
  const isMap = first?.type === "collect" && takesEachRow(first.body);
  const stages = isMap ? [first] : head.parts.filter(() => takesEachRow(first));
  try {
    let slices: Progress[] = [];
    for (let at = 0; stages.length > 0 && at < rows.length; at += ROWS_AT_ONCE) {
      const outputs = [rows.slice(at, at + ROWS_AT_ONCE)];
      slices.push(await run(stages, { outputs, done: 0 }, INLINE_MS));
      await pace(signal);
    }
    if (slices.some(({ done }) => done < stages.length)) slices = [];
    const joined = slices.flatMap(({ outputs }) => outputs);
    const sliced = { outputs: isMap ? [joined.flat()] : joined, done: stages.length };
    const ms = INLINE_MS + rows.length * MS_TO_SORT_A_ROW;
    return await run(head.parts, slices.length > 0 ? sliced : start, ms);
  } catch (error) {
    if (error instanceof NeedsChild) return start;
    throw error;
  }
}

/** Of the deferred fields, only those that identify a row are worth loading for every row. */
async function described(job: Job, deferred: Deferred): Promise<Job> {
  const wanted = job.options.summaryFields ?? [];
  const others = deferred.fields.filter((field) => !wanted.includes(field)).join(", ");
  const note = others && `The statistics leave out ${others}. A jq_filter can read them.`;
  const stats = statistics(await deferred.load(deferred.rows, wanted));
  const done = goOnWith(job, stats, { stats_only: false, stats_first: false }, note);
  if (job.params.stats_only) return { ...done, showRows: undefined };
  return paged({ ...done, stats, stored: job.stored }, deferred);
}

/** Loads the rows that one page can show. */
async function paged(job: Job, { tool, rows, load }: Deferred): Promise<Job> {
  const { offset: given = 0, output_format = job.options.format } = job.params;
  // Text is paged by bytes, and a row's place in bytes is known only when all rows are whole.
  if (output_format === "text") return withValue(job, await load(rows));
  const offset = given < 0 ? Math.max(0, rows.length + given) : given;
  const showRows = Math.min(job.showRows ?? Infinity, ROWS_A_PAGE);
  const shown = await load(rows.slice(offset, offset + showRows));
  const value = rows.toSpliced(offset, showRows, ...shown);
  return { ...withValue(job, value), showRows, partial: { tool, rows } };
}

function loaderOf(tool: string, options: HostOptions): Pick<Deferred, "fields" | "load"> {
  const loader = options.deferred?.get(tool);
  if (!loader) {
    throw new ToolError("NOT_FOUND", `These rows need the tool ${tool}, which this server lacks.`, {
      suggestion: "Read the result from the server that made it.",
    });
  }
  const signal = options.signal ?? new AbortController().signal;
  const load: Load = async (rows, only) => {
    const fields = only ? loader.fields.filter((field) => only.includes(field)) : loader.fields;
    if (fields.length === 0 || rows.length === 0) return rows;
    const values = await loader.load(rows, { fields, signal });
    if (values.length !== rows.length) {
      throw new TypeError("load must give one object for each row.");
    }
    return partialRows(toJsonValue(rows.map((row, index) => ({ ...row, ...values[index] }))));
  };
  return { fields: loader.fields, load };
}

function* partsThat(
  isWanted: (part: JsonValue) => boolean,
  value: JsonValue,
): Generator<JsonValue> {
  if (typeof value !== "object" || value === null) return;
  if (isWanted(value)) yield value;
  else for (const item of Object.values(value)) yield* partsThat(isWanted, item);
}

function replaced(
  value: JsonValue,
  replacements: Map<JsonValue, JsonValue | undefined>,
): JsonValue {
  const replacement = replacements.get(value);
  if (replacement) return replacement;
  if (Array.isArray(value)) return value.map((item) => replaced(item, replacements));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, replaced(item, replacements)]),
  );
}
