// read_session: messages in order, with each run of calls between them folded into one row.
import { cutToCharacters } from "@mcp-sluice/internal/text";
import { reply, ToolError } from "@mcp-sluice/kit";
import { groupBy } from "../collections.js";
import type { CallText } from "../reader/timeline/call-text.js";
import { subjectOf } from "../reader/timeline/facts.js";
import { type Message, sayingsIn } from "../reader/timeline/messages.js";
import { parseTime } from "../reader/selection/period.js";
import { previewOf } from "../reader/timeline/previews.js";
import type { Call, Timeline, Turn } from "../reader/timeline/timeline.js";
import type { Query, Row } from "./query.js";

const SHOWN = 20;
const SUBJECT_LENGTH = 80;

type Step = { turn: Turn; message: Message } | { turn: Turn; calls: Call[] };

export const readSession: Query<{ around?: string; window: number }> = async (
  history,
  args,
  context,
) => {
  const around = args.around?.trim();
  if (!args.session_id && (around || args.scope !== "session")) {
    throw new ToolError("VALIDATION_ERROR", "read_session needs to know which session to read.", {
      suggestion: "Give the session_id of the row that you found, or one from list_sessions.",
    });
  }
  const { timeline, session, notes } = await history.read(args, context);
  const hit = around ? findTurn(timeline, around) : undefined;
  const thread = hit?.thread ?? session?.id;
  const turns = timeline.turns.filter((turn) => turn.thread === thread);
  const calls = timeline.calls.filter((call) => call.turn.thread === thread);
  const messages = await history.loadMessages(sayingsIn({ turns, calls }), context.signal);
  const steps = stepsOf(turns, messages, calls, hit);
  if (!hit) return reply(steps.map(toRow), { notes, showRows: SHOWN });

  const at = Math.max(
    0,
    steps.findLastIndex(({ turn }) => turn.number <= hit.number),
  );
  const near = steps.slice(Math.max(0, at - args.window), at + args.window + 1);
  const hitCalls = calls.filter((call) => call.turn === hit);
  const texts = await history.withText(hitCalls, { output: true }, context.signal);
  const rows = near.map((step) => ({
    ...toRow(step),
    ...(step.turn === hit && markHit(step, texts)),
  }));
  if (near.length < steps.length) {
    notes.push(
      `These are ${near.length} of the conversation's ${steps.length} steps. A larger window shows more.`,
    );
  }
  return reply(rows, { notes, showRows: Math.max(1, rows.length) });
};

/** The turn with this uuid, call id or time. A turn's number would not do, since it depends on the scope. */
function findTurn({ turns, calls }: Timeline, around: string): Turn {
  const from = parseTime(around)?.from;
  const turn =
    from === undefined
      ? (turns.find(({ entry }) => entry.uuid === around) ??
        calls.find(({ use }) => use.id === around)?.turn)
      : (turns.find(({ entry }) => entry.time >= from) ?? turns.at(-1));
  if (turn) return turn;
  throw new ToolError("NOT_FOUND", `The session has no turn "${cutToCharacters(around, 100)}".`, {
    suggestion: "Give the uuid, ToolUseID or timestamp of a row, with that row's session_id.",
  });
}

function stepsOf(turns: Turn[], messages: Message[], calls: Call[], hit: Turn | undefined): Step[] {
  const messagesOf = groupBy(messages, (message) => message.turn);
  const callsOf = groupBy(calls, (call) => call.turn);
  const steps: Step[] = [];
  for (const turn of turns) {
    const said = messagesOf.get(turn) ?? [];
    steps.push(...said.map((message) => ({ turn, message })));
    const made = (callsOf.get(turn) ?? []).filter(
      (call) => !said.some((each) => each.call === call),
    );
    if (made.length === 0) continue;
    const last = steps.at(-1);
    if (last && "calls" in last && turn !== hit && last.turn !== hit) last.calls.push(...made);
    else steps.push({ turn, calls: made });
  }
  return steps;
}

function toRow(step: Step): Row {
  const timestamp = step.turn.entry.timestamp ?? null;
  if ("message" in step) return { role: step.message.role, timestamp, content: step.message.text };
  return { role: "tools", timestamp, content: step.calls.map(describeCall).join("\n") };
}

function markHit(step: Step, texts: CallText[]): Row {
  if ("message" in step) return { hit: true };
  return { hit: true, output: texts.map((text) => text.output).join("\n") };
}

function describeCall(call: Call): string {
  const { file, command } = subjectOf(call);
  const subject = file ?? (command && previewOf(command, SUBJECT_LENGTH));
  return [call.name, subject, call.status !== "success" && `(${call.status})`]
    .filter(Boolean)
    .join(" ");
}
