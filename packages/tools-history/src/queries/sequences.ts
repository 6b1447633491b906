import { pace } from "@mcp-sluice/internal/process";
import { reply, ToolError } from "@mcp-sluice/kit";
import { groupBy } from "../collections.js";
import { minutesSpanned, subjectOf } from "../reader/timeline/facts.js";
import { previewOf } from "../reader/timeline/previews.js";
import type { Call } from "../reader/timeline/timeline.js";
import type { Query, Row } from "./query.js";

const ARROW = " → ";
const MINED_LENGTHS = [3, 4, 5];
const MAX_PATTERN_LENGTH = 20;
const MIN_OCCURRENCES = 3;
const SHOWN = 10;
const EXAMPLES = { mined: 2, given: 20 };
const COMMAND_PREVIEW = 80;

/** `length` calls of a thread, from `start`. */
interface Occurrence {
  thread: Call[];
  start: number;
  length: number;
}

export const toolSequences: Query<{ pattern?: string; min_occurrences?: number }> = async (
  history,
  args,
  context,
) => {
  const wanted = args.pattern?.trim() ? namesIn(args.pattern) : undefined;
  const { min_occurrences: least = wanted ? 1 : MIN_OCCURRENCES } = args;
  const { timeline, notes } = await history.read(args, context);

  const byPattern = new Map<string, Occurrence[]>();
  for (const thread of groupBy(timeline.calls, (call) => call.turn.thread).values()) {
    const names = thread.map((call) => call.name);
    for (const length of wanted ? [wanted.length] : MINED_LENGTHS) {
      for (let start = 0; start + length <= names.length; start++) {
        if (wanted?.some((name, index) => names[start + index]?.toLowerCase() !== name)) continue;
        const pattern = names.slice(start, start + length).join(ARROW);
        const occurrences = byPattern.get(pattern) ?? [];
        occurrences.push({ thread, start, length });
        byPattern.set(pattern, occurrences);
      }
      await pace(context.signal);
    }
  }

  const rows: (Row & { count: number; length: number })[] = [];
  for (const [pattern, occurrences] of byPattern) {
    if (occurrences.length < least) continue;
    const { length = 0 } = occurrences[0] ?? {};
    const details = describe(occurrences, wanted ? EXAMPLES.given : EXAMPLES.mined);
    rows.push({ pattern, length, count: occurrences.length, ...details });
    await pace(context.signal);
  }
  rows.sort((a, b) => b.count - a.count || b.length - a.length);
  return reply(rows, { notes, showRows: SHOWN });
};

function namesIn(pattern: string): string[] {
  const names = pattern
    .toLowerCase()
    .split(/→|->|,/)
    .map((name) => name.trim());
  if (names.length <= MAX_PATTERN_LENGTH && names.every((name) => /^\S+$/.test(name))) return names;
  throw new ToolError(
    "VALIDATION_ERROR",
    `pattern must be up to ${MAX_PATTERN_LENGTH} tool names joined by arrows.`,
    {
      suggestion: "For example: Read -> Edit -> Bash.",
    },
  );
}

function describe(occurrences: Occurrence[], examples: number): Row {
  const firstTurns = occurrences.flatMap(({ thread, start }) => thread[start]?.turn ?? []);
  const lastTurns = occurrences.flatMap(
    ({ thread, start, length }) => thread[start + length - 1]?.turn ?? [],
  );
  const startOf = ({ thread, start }: Occurrence): number => thread[start]?.turn.number ?? 0;
  const newest = occurrences.toSorted((a, b) => startOf(b) - startOf(a)).slice(0, examples);
  return {
    session_count: new Set(firstTurns.map((turn) => turn.sessionId)).size,
    time_span_minutes: minutesSpanned(firstTurns.concat(lastTurns)),
    occurrences: newest.map(example),
  };
}

function example({ thread, start, length }: Occurrence): Row {
  const calls = thread.slice(start, start + length);
  return {
    start_turn: calls[0]?.turn.number,
    end_turn: calls.at(-1)?.turn.number,
    session_id: calls[0]?.turn.sessionId,
    tools: calls.map((call) => {
      const { file, command } = subjectOf(call);
      return {
        turn: call.turn.number,
        tool: call.name,
        file,
        command: command && previewOf(command, COMMAND_PREVIEW),
      };
    }),
  };
}
