// jq by itself, with no result round it.
import { type JsonValue, parseJson, toJsonValue } from "@mcp-sluice/internal/json";
import { serialize } from "../contract/limits.js";
import { meterFor, NeedsChild } from "../contract/meter.js";
import type { HostOptions } from "../contract/options.js";
import { idsIn } from "../contract/store.js";
import { checkFilterText, outputsOf } from "../stages/jq/real-jq.js";
import { runFilter } from "../stages/jq/run-filter.js";
import { plan } from "../stages/jq/shortcut/parse.js";
import { INLINE_MS, needsChild, noJq } from "./compute.js";
import { runInChild } from "./pool.js";
import { withLibraries } from "./with-libraries.js";
import { NoChild } from "./worker.js";

const MAX_REMEMBERED_FILTERS = 200;
const compiled = new Set<string>();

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
  const value = toJsonValue(input);
  options.signal?.throwIfAborted();
  try {
    return await withLibraries(() =>
      runFilter({ value }, filter, { meter: meterFor(INLINE_MS), jq: needsChild }),
    );
  } catch (error) {
    if (!(error instanceof NeedsChild)) throw error;
    return inRealJq(filter, serialize(value), options);
  }
}

/** Rejects a filter that does not compile. */
export async function checkFilter(filter: string, options: HostOptions): Promise<void> {
  checkFilterText(filter);
  if (compiled.has(filter) || plan(filter).tail === undefined) return;
  await inRealJq(
    `${idsIn(filter)
      .map((id) => `. as $${id} | `)
      .join("")}${filter}`,
    "",
    options,
  );
  if (compiled.size >= MAX_REMEMBERED_FILTERS) compiled.clear();
  compiled.add(filter);
}

async function inRealJq(
  filter: string,
  input: string,
  { owner = "", signal }: Pick<HostOptions, "owner" | "signal">,
): Promise<JsonValue[]> {
  const task = { type: "jq", filter, input } as const;
  const outcome = await runInChild({
    task,
    reply: () => {},
    size: input.length,
    owner,
    signal,
  }).catch((error: unknown) => (error instanceof NoChild ? noJq() : Promise.reject(error)));
  return outputsOf(outcome, parseJson);
}
