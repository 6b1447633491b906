import { reply, ToolError } from "@mcp-sluice/kit";
import { groupBy } from "../collections.js";
import type { CallText } from "../reader/timeline/call-text.js";
import { subjectOf } from "../reader/timeline/facts.js";
import { previewsOf } from "../reader/timeline/previews.js";
import type { Turn } from "../reader/timeline/timeline.js";
import type { Query, Row } from "./query.js";

const SHOWN = 5;
const MAX_CONTEXT_TURNS = 500_000;

export const errorContext: Query<{ error_signature: string; window: number }> = async (
  history,
  args,
  context,
) => {
  const { error_signature, window } = args;
  const { timeline, notes } = await history.read(args, context);
  const failed = timeline.calls.filter((call) => call.status === "error").reverse();
  const wanted = error_signature.trim();
  const similar = containing(
    await history.withText(failed, { errors: true }, context.signal),
    wanted,
  );
  const exact = similar.filter((error) => error.signature === wanted);
  const errors = exact.length > 0 ? exact : similar;
  if (errors.length < similar.length) {
    notes.push(
      `${similar.length - errors.length} more errors hold this text under another signature. Leave out the tool's name to include them.`,
    );
  }
  if (errors.length * window * 2 > MAX_CONTEXT_TURNS) {
    const message = `${errors.length} errors with this window are over the limit of ${MAX_CONTEXT_TURNS} turns.`;
    throw new ToolError("LIMIT_EXCEEDED", message, {
      suggestion: "Give a whole signature, or a smaller window.",
    });
  }

  const threads = groupBy(timeline.turns, (turn) => turn.thread);
  const found = errors.map((error) => {
    const thread = threads.get(error.call.turn.thread) ?? [];
    const at = thread.indexOf(error.call.turn);
    return {
      error,
      before: thread.slice(Math.max(0, at - window), at),
      after: thread.slice(at + 1, at + 1 + window),
    };
  });
  const around = found.flatMap(({ before, after }) =>
    [...before, ...after].map((turn) => turn.entry),
  );
  const previews = await previewsOf(around, context.signal);
  const callsOf = groupBy(timeline.calls, (call) => call.turn);

  const describe = (turn: Turn): Row => ({
    turn: turn.number,
    role: turn.entry.role,
    preview: previews.get(turn.entry) || undefined,
    tools: callsOf.get(turn)?.map((call) => call.name),
    timestamp: turn.entry.timestamp ?? null,
  });
  const occurrences = found.map(({ error, before, after }) => ({
    turn: error.call.turn.number,
    session_id: error.call.turn.sessionId,
    context_before: before.map(describe),
    error_turn: describeError(error),
    context_after: after.map(describe),
  }));
  return reply({ error_signature, occurrences }, { notes, showRows: SHOWN });
};

/** The errors whose signature or output holds this `Tool:text`, or this text. */
function containing(errors: CallText[], wanted: string): CallText[] {
  const whole = wanted.toLowerCase();
  return errors.filter(({ call, signature = "", output }) => {
    const prefix = `${call.name.toLowerCase()}:`;
    const text = whole.startsWith(prefix) ? whole.slice(prefix.length).trim() : whole;
    return [signature.slice(prefix.length), output].some((each) =>
      each.toLowerCase().includes(text),
    );
  });
}

function describeError({ call, output, signature }: CallText): Row {
  return {
    turn: call.turn.number,
    tool: call.name,
    ...subjectOf(call),
    error: output,
    signature,
    timestamp: call.turn.entry.timestamp ?? null,
  };
}
