import { reply } from "@mcp-sluice/kit";
import { countBy } from "../collections.js";
import { millisecondsSpanned } from "../reader/timeline/facts.js";
import type { Timeline } from "../reader/timeline/timeline.js";
import { sumOf } from "../reader/files/tokens.js";
import type { Query, Row } from "./query.js";

const TOP_TOOLS = 5;
const SUMMARY = ["SessionID", "TurnCount", "ToolCallCount", "ErrorCount"];

export const sessionStats: Query<{ content_summary?: boolean }> = async (
  history,
  args,
  context,
) => {
  const { timeline, session, notes } = await history.read(args, context);
  const chosen = session && { SessionID: session.id, SessionSource: session.source };
  const all = { ...chosen, ...statistics(timeline) };
  const summary = Object.entries(all).filter(([field]) => SUMMARY.includes(field));
  return reply(args.content_summary ? Object.fromEntries(summary) : all, { notes });
};

function statistics({ turns, calls, sessions, spends }: Timeline): Row {
  const tokens = sumOf(spends.map((spend) => spend.usage));
  const userTurns = turns.filter((turn) => turn.entry.role === "user").length;
  const errors = calls.filter((call) => call.status === "error").length;
  const frequency = countBy(calls, (call) => call.name);
  return {
    SessionCount: sessions.size,
    TurnCount: turns.length,
    UserTurnCount: userTurns,
    AssistantTurnCount: turns.length - userTurns,
    ToolCallCount: calls.length,
    ErrorCount: errors,
    ErrorRate: calls.length === 0 ? 0 : Math.round((errors / calls.length) * 10_000) / 100,
    InputTokens: tokens.input,
    CacheReadTokens: tokens.cacheRead,
    CacheWriteTokens: tokens.cacheWrite,
    OutputTokens: tokens.output,
    DurationSeconds: Math.round(millisecondsSpanned(turns) / 1000),
    ToolFrequency: Object.fromEntries(frequency),
    TopTools: frequency.slice(0, TOP_TOOLS).map(([Name, Count]) => ({ Name, Count })),
  };
}
