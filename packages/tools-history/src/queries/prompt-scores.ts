import { reply } from "@mcp-sluice/kit";
import { groupBy } from "../collections.js";
import { changedFile, fileAccesses } from "../reader/timeline/facts.js";
import type { Call, Timeline, Turn } from "../reader/timeline/timeline.js";
import type { Query, Row } from "./query.js";

const WEIGHTS = { error_free: 0.4, uninterrupted: 0.3, delivered: 0.2, finished: 0.1 };

/** A prompt, and all that its session and its subagents did until the person's next request. */
interface Span {
  prompt: Turn;
  turns: Turn[];
  calls: Call[];
}

export const successfulPrompts: Query<{
  min_quality_score: number;
  limit?: number;
  shown: number;
}> = async (history, args, context) => {
  const { timeline, notes } = await history.read(args, context);
  const rows = spansOf(timeline)
    .reverse()
    .map(score)
    .filter((row) => row.quality_score >= args.min_quality_score)
    .sort((a, b) => b.quality_score - a.quality_score);
  return reply(rows.slice(0, args.limit), { notes, showRows: args.limit ?? args.shown });
};

function spansOf({ turns, calls }: Timeline): Span[] {
  const callsOf = groupBy(calls, (call) => call.turn);
  const open = new Map<string, Span>();
  const spans: Span[] = [];
  for (const turn of turns) {
    if (turn.prompt !== undefined) {
      const span = { prompt: turn, turns: [], calls: [] };
      spans.push(span);
      open.set(turn.sessionId, span);
    } else if (isCommand(turn)) {
      open.delete(turn.sessionId);
    } else {
      open.get(turn.sessionId)?.turns.push(turn);
      open.get(turn.sessionId)?.calls.push(...(callsOf.get(turn) ?? []));
    }
  }
  return spans;
}

function isCommand({ entry, subagent }: Turn): boolean {
  return !subagent && (entry.gesture === "command" || entry.gesture === "shell");
}

function score({ prompt, turns, calls }: Span): Row & { quality_score: number } {
  const own = turns.filter((turn) => !turn.subagent);
  const answered = own.some(({ entry }) => entry.role === "assistant" && !entry.synthetic);
  const errors = calls.filter((call) => call.status === "error").length;
  const rejections = calls.filter((call) => call.result?.rejected).length;
  const interrupted = rejections > 0 || own.some((turn) => turn.entry.gesture === "interrupt");
  const deliverables = [
    ...new Set(
      fileAccesses(calls)
        .filter(changedFile)
        .map(({ file }) => file),
    ),
  ];
  const lastCall = calls.findLast((call) => !call.turn.subagent);
  const finished = answered && !interrupted && (!lastCall || lastCall.status === "success");

  // With no calls there is no evidence either way, and "thanks" should not rank as a success.
  const successRate = calls.length === 0 ? 0.5 : 1 - errors / calls.length;

  const parts = {
    error_free: answered ? rounded(WEIGHTS.error_free * successRate) : 0,
    uninterrupted: answered && !interrupted ? WEIGHTS.uninterrupted : 0,
    delivered: deliverables.length > 0 ? WEIGHTS.delivered : 0,
    finished: finished ? WEIGHTS.finished : 0,
  };
  return {
    turn_sequence: prompt.number,
    timestamp: prompt.entry.timestamp ?? null,
    session_id: prompt.sessionId,
    user_prompt: prompt.prompt,
    quality_score: rounded(Object.values(parts).reduce((sum, part) => sum + part)),
    score_parts: parts,
    outcome: {
      status: statusOf({ answered, interrupted, finished }),
      turns_to_complete: turns.length + 1,
      tool_calls: calls.length,
      error_count: errors,
      deliverables,
    },
  };
}

function statusOf(span: Record<"answered" | "interrupted" | "finished", boolean>): string {
  if (span.interrupted) return "interrupted";
  if (!span.answered) return "unknown";
  return span.finished ? "success" : "partial";
}

function rounded(value: number): number {
  return Math.round(value * 1000) / 1000;
}
