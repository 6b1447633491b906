// The one door to jq. Only this file chooses between the shortcut and the engine.
import { ToolError } from "@mcp-sluice/internal/errors";
import { type JsonValue, toJsonValue } from "@mcp-sluice/internal/json";
import { type Content, type IncompleteRows, type Source, serialize } from "../core/content.js";
import type { OutputOptions } from "../core/options.js";
import { loadAllFields } from "../read/deferred.js";
import { callEngine, compileInEngine, type EngineOptions } from "./engine/call.js";
import { complete, runOnIncomplete, runOnText, splitPath } from "./on-incomplete.js";
import { type Plan, plan } from "./shortcut/parse.js";
import { matcherFor } from "./shortcut/patterns.js";
import { type Progress, runStages, type ShortcutOptions } from "./shortcut/run.js";
import { nodesIn } from "./shortcut/syntax.js";
import { keepsSpelling } from "./spelling.js";

const LONE_SURROGATE = /\\ud[89ab]..(?!\\ud[c-f])/i;

type FilterOptions = OutputOptions & EngineOptions;

/** A filter, split into the stages that the shortcut can run and those that it cannot. */
type Planned = Plan & { filter: string; shortcut: ShortcutOptions };

/**
 * Runs a jq 1.7.1 filter on one value, and returns the list of its outputs.
 *
 * @example
 * ```ts
 * import { jq } from "@mcp-sluice/output";
 *
 * await jq([{ n: 1 }, { n: 2 }], ".[].n"); // => [1, 2]
 * ```
 */
export async function jq(
  input: unknown,
  filter: string,
  options: { signal?: AbortSignal } = {},
): Promise<JsonValue[]> {
  return runOnValue({ value: toJsonValue(input) }, await prepare(filter, options), options);
}

/** A filter's answer: its one output, or else the list of its outputs. */
export async function runFilter(
  source: Source,
  filter: string,
  options: FilterOptions,
): Promise<Content> {
  const planned = await prepare(filter, options);
  const { text, incomplete } = source;
  const early =
    text === undefined
      ? incomplete && (await runOnRows(incomplete, planned, options))
      : await runWhileParsing(source, planned, options);
  if (early) return early;
  const content = await loadAllFields(await source.read("filter"), options);
  return contentOf(await runOnValue(content, planned, options));
}

/** Rejects a filter that does not compile. */
export async function checkFilter(filter: string, options: EngineOptions): Promise<void> {
  if (plan(filter).tail !== undefined) await compileInEngine(filter, options);
}

async function prepare(filter: string, { signal }: EngineOptions): Promise<Planned> {
  const planned = plan(filter);
  return { ...planned, filter, shortcut: { matches: await matcherFor(planned.head), signal } };
}

async function runOnRows(
  rows: IncompleteRows,
  planned: Planned,
  options: EngineOptions,
): Promise<Content | undefined> {
  const { head, shortcut } = planned;
  const early = head.parts.length > 0 && (await runOnIncomplete(head.parts, rows, shortcut));
  if (!early) return undefined;

  const { value } = contentOf(early.outputs);
  const { view, done } = early;
  if (view.select && tailAfter(done, planned) === undefined && Array.isArray(value)) {
    if (value.every(view.isIncomplete)) return view.select(value);
  }
  const outputs = await complete(early);
  const progress = outputs && (await runStages(head.parts, { outputs, done }, shortcut));
  const answer = progress && (await runTail(progress, planned, options));
  return answer && contentOf(answer);
}

async function runWhileParsing(
  source: Source,
  planned: Planned,
  options: EngineOptions,
): Promise<Content | undefined> {
  const { keys, rest } = splitPath(planned.head);
  const rows = keys.length > 0 ? source.rowsUnder?.(keys) : source.incomplete;
  // Nothing is saved by a head that passes every row on whole.
  const narrows = nodesIn(rest).some(({ type }) => type !== "pipe" && type !== "iterate");
  if (!rows || !narrows) return undefined;
  const outputs = await runOnText(rest, rows, planned.shortcut).catch((error: unknown) => {
    // Text that cannot be read in batches is read whole, which also says what is wrong with it.
    if (!(error instanceof SyntaxError || error instanceof ToolError)) throw error;
  });
  if (!outputs) return undefined;
  const done = planned.head.parts.length;
  const answer = await runTail({ outputs, done }, planned, options, source.text);
  return answer && contentOf(answer);
}

async function runOnValue(
  { value, json }: { value: JsonValue; json?: () => string },
  planned: Planned,
  options: EngineOptions,
): Promise<JsonValue[]> {
  // Where there is a text, jq is better given that than the outputs of a part of the filter.
  const stages = json && planned.tail !== undefined ? [] : planned.head.parts;
  const progress = await runStages(stages, { outputs: [value], done: 0 }, planned.shortcut);
  if (tailAfter(progress.done, planned) === undefined) return progress.outputs;
  const answer = !json && progress.done > 0 && (await runTail(progress, planned, options));
  if (answer) return answer;
  const written = json?.();
  // jq refuses a whole document for one lone surrogate, which the value has had replaced.
  const input = written === undefined || LONE_SURROGATE.test(written) ? serialize(value) : written;
  return callEngine(planned.filter, input, options);
}

/** Runs the stages that the shortcut left, if any, on its outputs. Undefined if jq must run all. */
async function runTail(
  { outputs, done }: Progress,
  planned: Planned,
  options: EngineOptions,
  text?: string,
): Promise<JsonValue[] | undefined> {
  const tail = tailAfter(done, planned);
  if (tail === undefined) return outputs;
  if (!keepsSpelling(outputs, planned.head.parts.slice(0, done), text)) return undefined;
  // A syntax error must be reported in the caller's own filter, not in the one that is made here.
  await compileInEngine(planned.filter, options);
  return outputs.length === 1
    ? callEngine(`. | ${tail}`, serialize(outputs[0] ?? null), options)
    : callEngine(`.[] | ${tail}`, serialize(outputs), options);
}

function tailAfter(done: number, { tails, tail }: Plan): string | undefined {
  return tails[done] ?? tail;
}

function contentOf(outputs: JsonValue[]): Content {
  return { kind: "value", value: outputs.length === 1 ? (outputs[0] ?? null) : outputs };
}
