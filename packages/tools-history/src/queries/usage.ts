import { reply } from "@mcp-sluice/kit";
import { groupBy, shareOf } from "../collections.js";
import { serverOf } from "../reader/timeline/facts.js";
import type { Usage } from "../reader/files/file-index.js";
import { localDay, zoneNotes } from "../reader/selection/local-time.js";
import { count } from "../reader/selection/notes.js";
import type { Call, Spend, Timeline } from "../reader/timeline/timeline.js";
import { titlesIn } from "../reader/timeline/titles.js";
import { sumOf, totalOf } from "../reader/files/tokens.js";
import { cleanText } from "../text/clean.js";
import { type CostOf, readPrices } from "./prices.js";
import type { Query, Row } from "./query.js";

const UNKNOWN = "unknown";
const BUILT_IN = "(built in)";

interface Args {
  group_by: "day" | "session" | "model" | "tool" | "server";
  limit?: number;
  shown: number;
}

interface Table {
  rows: Row[];
  notes: string[];
}

const KEYS = {
  day: ({ usage: { entry } }: Spend) => (entry.time > 0 ? localDay(entry.time) : UNKNOWN),
  session: ({ sessionId }: Spend) => sessionId,
  model: ({ usage }: Spend) => usage.model ?? UNKNOWN,
};

export const tokenUsage: Query<Args> = async (history, args, context) => {
  const { group_by: by, limit, shown } = args;
  const isOfResults = by === "tool" || by === "server";
  const { pricesFile } = history;
  const costOf = pricesFile && !isOfResults ? await readPrices(pricesFile) : undefined;
  const { timeline, notes } = await history.read(args, context);
  const table = isOfResults ? resultsBy(by, timeline.calls) : spendsBy(by, timeline, costOf);
  return reply(table.rows.slice(0, limit), {
    notes: [...new Set([...table.notes, ...notes, ...(by === "day" ? zoneNotes() : [])])],
    showRows: limit ?? shown,
  });
};

function spendsBy(by: keyof typeof KEYS, timeline: Timeline, costOf: CostOf | undefined): Table {
  const titleOf = titlesIn(timeline);
  function label(key: string): Row {
    if (by !== "session") return { [by]: cleanText(key) };
    const session = timeline.sessions.get(key);
    return { session_id: key, title: session ? titleOf(session) : null };
  }

  const groups = [...groupBy(timeline.spends, KEYS[by])]
    .map(([key, spends]) => ({ key, sums: measure(spends, costOf) }))
    .sort((a, b) =>
      by === "day" ? b.key.localeCompare(a.key) : b.sums.total_tokens - a.sums.total_tokens,
    );
  const rows = groups.map(({ key, sums }) => ({ ...label(key), ...sums }));
  const total = rows.length > 1 && `In all: ${JSON.stringify(measure(timeline.spends, costOf))}.`;
  const notes = [total, uncounted(timeline), costOf && unpriced(timeline.spends, costOf)];
  return { rows, notes: notes.filter((note) => typeof note === "string") };
}

function measure(
  spends: readonly Spend[],
  costOf: CostOf | undefined,
): Row & { total_tokens: number } {
  const usages = spends.map((spend) => spend.usage);
  const tokens = sumOf(usages);
  return {
    input_tokens: tokens.input,
    cache_read_tokens: tokens.cacheRead,
    cache_write_tokens: tokens.cacheWrite,
    output_tokens: tokens.output,
    // Claude Code does not say, and 0 would claim that there was none.
    ...(tokens.reasoning > 0 && { reasoning_tokens: tokens.reasoning }),
    total_tokens: totalOf(tokens),
    ...(costOf && { cost: costOfAll(usages, costOf) }),
  };
}

function costOfAll(usages: Usage[], costOf: CostOf): number | null {
  const cost = usages.reduce((sum, usage) => sum + costOf(usage), 0);
  return Number.isNaN(cost) ? null : Math.round(cost * 10_000) / 10_000;
}

function unpriced(spends: readonly Spend[], costOf: CostOf): string | undefined {
  const models = new Set(spends.filter(({ usage }) => Number.isNaN(costOf(usage))).map(KEYS.model));
  if (models.size === 0) return undefined;
  return `cost is null where the price table lacks a price for: ${cleanText([...models].join(", "))}.`;
}

/** The oldest Codex files have replies but no counts. */
function uncounted({ sessions }: Timeline): string | undefined {
  const silent = [...sessions.values()].filter(
    ({ reading: { index } }) =>
      index.usage.size === 0 && index.entries.some((entry) => entry.wrote),
  );
  return silent.length > 0
    ? `${count(silent.length, "session")} recorded no token counts.`
    : undefined;
}

function resultsBy(by: "tool" | "server", calls: readonly Call[]): Table {
  const tokensOf = ({ result }: Call): number => result?.tokens ?? 0;
  const sum = (some: readonly Call[]): number =>
    some.reduce((all, call) => all + tokensOf(call), 0);
  const serverName = (call: Call | undefined): string =>
    cleanText((call && serverOf(call)) ?? BUILT_IN);
  const total = sum(calls);
  const rows = [...groupBy(calls, (call) => (by === "tool" ? call.name : serverName(call)))]
    .map(([key, own]) => ({
      ...(by === "tool" && { tool: cleanText(key) }),
      server: serverName(own[0]),
      calls: own.length,
      result_tokens: sum(own),
      largest: own.reduce((most, call) => Math.max(most, tokensOf(call)), 0),
      share: shareOf(sum(own), total),
    }))
    .sort((a, b) => b.result_tokens - a.result_tokens);
  const note = "Tokens are estimated from samples of each result's text. Images are not counted.";
  return { rows, notes: rows.length > 0 ? [note] : [] };
}
