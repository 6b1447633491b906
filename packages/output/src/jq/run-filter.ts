// The one door to jq. Only this file chooses between the shortcut and the engine.
import { ToolError } from "@mcp-sluice/internal/errors";
import { type JsonValue, toJsonValue } from "@mcp-sluice/internal/json";
import { type Content, type IncompleteRows, type Source, serialize } from "../core/content.js";
import type { OutputOptions } from "../core/options.js";
import { loadAllFields } from "../read/deferred.js";
import { callEngine, compileInEngine, type EngineOptions } from "./engine/call.js";
import { complete, runOnIncomplete } from "./on-incomplete.js";
import { type Plan, plan } from "./shortcut/parse.js";
import { runShortcut } from "./shortcut/run.js";

const LONE_SURROGATE = /\\ud[89ab]..(?!\\ud[c-f])/i;

type FilterOptions = OutputOptions & EngineOptions;

/** A filter, split into the stages that the shortcut can run and those that it cannot. */
type Planned = Plan & { filter: string };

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
  return runOnValue({ value: toJsonValue(input) }, { ...plan(filter), filter }, options);
}

/** A filter's answer: its one output, or else the list of its outputs. */
export async function runFilter(
  source: Source,
  filter: string,
  options: FilterOptions,
): Promise<Content> {
  const planned = { ...plan(filter), filter };
  const early = source.incomplete && (await runEarly(source.incomplete, planned, options));
  if (early) return early;
  const content = await loadAllFields(await source.read("filter"), options);
  return contentOf(await runOnValue(content, planned, options));
}

/** Rejects a filter that does not compile. */
export async function checkFilter(filter: string, options: EngineOptions): Promise<void> {
  if (plan(filter).tail !== undefined) await compileInEngine(filter, options);
}

async function runEarly(
  rows: IncompleteRows,
  planned: Planned,
  options: FilterOptions,
): Promise<Content | undefined> {
  if (!canStartInShortcut(planned, rows.batches !== undefined)) return undefined;
  const found = await runOnIncomplete(planned.head, rows, options.signal).catch(
    (error: unknown) => {
      // Text that cannot be read in batches is read whole, which also says what is wrong with it.
      const isUnreadable = error instanceof SyntaxError || error instanceof ToolError;
      if (!rows.batches || !isUnreadable) throw error;
    },
  );
  if (!found) return undefined;

  const { value } = contentOf(found.outputs);
  const { view } = found;
  if (view?.select && planned.tail === undefined && Array.isArray(value)) {
    if (value.every(view.isIncomplete)) return view.select(value);
  }
  const outputs = await complete(found);
  return outputs && contentOf(await runTail(outputs, planned, options));
}

async function runOnValue(
  { value, json }: { value: JsonValue; json?: () => string },
  planned: Planned,
  options: EngineOptions,
): Promise<JsonValue[]> {
  const outputs = canStartInShortcut(planned, json !== undefined)
    ? await runShortcut(planned.head, value, options)
    : undefined;
  if (outputs) return runTail(outputs, planned, options);
  const written = json?.();
  // jq refuses a whole document for one lone surrogate, which the value has had replaced.
  const input = written === undefined || LONE_SURROGATE.test(written) ? serialize(value) : written;
  return callEngine(planned.filter, input, options);
}

/** jq can see how a text orders keys and spells numbers, which the shortcut's outputs have lost. */
function canStartInShortcut({ head, tail }: Plan, isFromText: boolean): boolean {
  return head.parts.length > 0 && (tail === undefined || !isFromText);
}

/** Runs the stages that the shortcut left, if any, on its outputs. */
async function runTail(
  outputs: JsonValue[],
  { filter, tail }: Planned,
  options: EngineOptions,
): Promise<JsonValue[]> {
  if (tail === undefined) return outputs;
  // A syntax error must be reported in the caller's own filter, not in the one that is made here.
  await compileInEngine(filter, options);
  return outputs.length === 1
    ? callEngine(`. | ${tail}`, serialize(outputs[0] ?? null), options)
    : callEngine(`.[] | ${tail}`, serialize(outputs), options);
}

function contentOf(outputs: JsonValue[]): Content {
  return { kind: "value", value: outputs.length === 1 ? (outputs[0] ?? null) : outputs };
}
