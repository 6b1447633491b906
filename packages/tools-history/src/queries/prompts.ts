import { pace } from "@mcp-sluice/internal/process";
import { compilePattern } from "@mcp-sluice/internal/text";
import { reply } from "@mcp-sluice/kit";
import type { Turn } from "../reader/timeline/timeline.js";
import type { Query, Row } from "./query.js";

export const findPrompts: Query<{ pattern: string; limit?: number; shown: number }> = async (
  history,
  args,
  context,
) => {
  const regex = await compilePattern(args.pattern, "pattern");
  const { timeline, notes } = await history.read(args, context);

  const matches: Turn[] = [];
  for (const turn of timeline.turns.toReversed()) {
    if (turn.prompt === undefined) continue;
    if (regex.test(turn.prompt)) matches.push(turn);
    if (matches.length === args.limit) break;
    await pace(context.signal);
  }
  return reply(matches.map(toRow), { notes, showRows: args.limit ?? args.shown });
};

function toRow({ entry, number, sessionId, prompt }: Turn): Row {
  return {
    turn_sequence: number,
    turn: number,
    uuid: entry.uuid ?? null,
    timestamp: entry.timestamp ?? null,
    session_id: sessionId,
    content: prompt,
  };
}
