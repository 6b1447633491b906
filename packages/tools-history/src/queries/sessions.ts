import { reply } from "@mcp-sluice/kit";
import { groupBy } from "../collections.js";
import type { Entry } from "../reader/files/file-index.js";
import { titlesIn } from "../reader/timeline/titles.js";
import { sumOf, totalOf } from "../reader/files/tokens.js";
import { cleanText } from "../text/clean.js";
import type { Query } from "./query.js";

export const listSessions: Query<{ limit?: number; shown: number }> = async (
  history,
  args,
  context,
) => {
  const { timeline, notes } = await history.read(args, context);
  const titleOf = titlesIn(timeline);
  const turnsOf = groupBy(timeline.turns, (turn) => turn.sessionId);
  const callsOf = groupBy(timeline.calls, (call) => call.turn.sessionId);
  const spendsOf = groupBy(timeline.spends, (spend) => spend.sessionId);
  const filesOf = groupBy(timeline.sources, (source) => source.sessionId);
  const spansProjects = args.scope === "repository" || args.scope === "all";

  const rows = [...timeline.sessions].map(([id, source]) => {
    const { index } = source.reading;
    const turns = turnsOf.get(id) ?? [];
    // A session that holds nothing but copies has no turn of its own.
    const entries = turns.length > 0 ? turns.map((turn) => turn.entry) : index.entries;
    const [cwd] = index.cwds;
    return {
      session_id: id,
      agent: index.agent.name,
      title: titleOf(source),
      started: timeOf(entries.find((entry) => entry.time > 0)),
      ended: timeOf(entries.at(-1)),
      branch: index.branch ? cleanText(index.branch) : null,
      ...(spansProjects && { project: cwd === undefined ? null : cleanText(cwd) }),
      prompts: turns.filter((turn) => turn.prompt !== undefined).length,
      turns: turns.length,
      tool_calls: callsOf.get(id)?.length ?? 0,
      total_tokens: totalOf(sumOf((spendsOf.get(id) ?? []).map((spend) => spend.usage))),
      bytes: (filesOf.get(id) ?? []).reduce((sum, { file }) => sum + file.stats.size, 0),
    };
  });
  rows.sort((a, b) => (b.ended ?? "").localeCompare(a.ended ?? ""));
  return reply(rows.slice(0, args.limit), { notes, showRows: args.limit ?? args.shown });
};

function timeOf(entry: Entry | undefined): string | null {
  return entry?.time ? new Date(entry.time).toISOString() : null;
}
