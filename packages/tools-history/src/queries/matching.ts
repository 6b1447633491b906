import { pace } from "@mcp-sluice/internal/process";
import type { RunContext } from "@mcp-sluice/kit";
import type { History, Selection } from "../reader/history.js";
import type { Call } from "../reader/timeline/timeline.js";

// Text is loaded for this many calls at a time, which bounds the memory of a search.
const BATCH = 200;

/** The calls in scope that meet `where`, newest first. */
export async function callsWhere(
  history: History,
  { where, limit = Infinity, ...selection }: Selection & { where?: string; limit?: number },
  context: RunContext,
): Promise<{ calls: Call[]; notes: string[] }> {
  // Parsed first, so that a mistake does not wait for a scan.
  const condition = where?.trim()
    ? await (await import("../where/parse.js")).parseWhere(where)
    : undefined;
  const { timeline, notes } = await history.read(selection, context);
  const all = timeline.calls.toReversed();
  if (!condition) return { calls: all.slice(0, limit), notes };

  const calls: Call[] = [];
  for (let start = 0; start < all.length && calls.length < limit; start += BATCH) {
    const batch = all.slice(start, start + BATCH);
    const verdicts = new Map(batch.map((call) => [call, condition.holds(call)]));
    const undecided = batch.filter((call) => verdicts.get(call) === undefined);
    for (const text of await history.withText(undecided, condition.wanted, context.signal)) {
      verdicts.set(text.call, condition.holds(text.call, text));
      await pace(context.signal);
    }
    calls.push(...batch.filter((call) => verdicts.get(call)));
    await pace(context.signal);
  }
  return { calls: calls.slice(0, limit), notes };
}
