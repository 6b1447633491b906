// Joins transcripts into one history, in which what was copied between them counts once.
import { pace } from "@mcp-sluice/internal/process";
import { type Entry, keepResult, keepUsage, type ToolResult, type ToolUse } from "./file-index.js";
import type { Source } from "./sources.js";

export interface Turn {
  /** Its place in the timeline, from 1. */
  number: number;
  entry: Entry;
  sessionId: string;
  /** The session that this one was first resumed or forked from, or else itself. */
  lineage: string;
  subagent: boolean;
  /** The same for the turns of one conversation: a session's own, or a subagent's. */
  thread: string;
  /** What a person typed, masked. */
  prompt: string | undefined;
}

export interface Call {
  name: string;
  status: "success" | "error" | "pending";
  turn: Turn;
  use: ToolUse;
  result: ToolResult | undefined;
}

export interface Timeline {
  /** Oldest first. */
  turns: readonly Turn[];
  /** Oldest first. */
  calls: readonly Call[];
  /** By the id of the call. */
  callsById: ReadonlyMap<string, Call>;
  sessionCount: number;
  outputTokens: number;
}

export async function buildTimeline(sources: Source[], signal: AbortSignal): Promise<Timeline> {
  const turnsByKey = new Map<string | Entry, Turn>();
  const callsById = new Map<string, Call>();
  const results = new Map<string, ToolResult>();
  const usage = new Map<string, number>();
  const sessions = new Set<string>();
  const lineages = new Map<string, string>();

  for (const { file, sessionId, reading } of sources.toSorted(originalsFirst)) {
    const { index } = reading;
    const copied = index.entries[0] && turnsByKey.get(identityOf(index.entries[0]));
    const lineage = lineages.get(sessionId) ?? copied?.lineage ?? sessionId;
    lineages.set(sessionId, lineage);
    for (const entry of index.entries) {
      const key = identityOf(entry);
      if (turnsByKey.has(key)) continue;
      const subagent = file.subagent || entry.sidechain !== undefined;
      const ownThread = file.subagent ? index.path : sessionId;
      const thread = subagent && !file.subagent ? `${index.path} ${entry.sidechain}` : ownThread;
      const prompt = subagent ? undefined : entry.prompt;
      turnsByKey.set(key, { number: 0, entry, sessionId, lineage, subagent, thread, prompt });
    }
    for (const use of index.uses.values()) {
      const turn = turnsByKey.get(identityOf(use.entry));
      if (!turn || callsById.has(use.id)) continue;
      callsById.set(use.id, { name: use.name, status: "pending", turn, use, result: undefined });
    }
    for (const result of index.results.values()) keepResult(results, result);
    for (const [id, tokens] of index.outputTokens) keepUsage(usage, id, tokens);
    if (!file.subagent && index.entries.length > 0) sessions.add(sessionId);
    await pace(signal);
  }

  const turns = [...turnsByKey.values()].sort((a, b) => a.entry.time - b.entry.time);
  turns.forEach((turn, position) => {
    turn.number = position + 1;
  });
  await pace(signal);

  const calls = [...callsById.values()].sort((a, b) => a.turn.number - b.turn.number);
  for (const call of calls) {
    call.result = results.get(call.use.id);
    call.status = statusOf(call.result);
  }
  const outputTokens = [...usage.values()].reduce((sum, tokens) => sum + tokens, 0);
  return { turns, calls, callsById, sessionCount: sessions.size, outputTokens };
}

function statusOf(result: ToolResult | undefined): Call["status"] {
  if (!result) return "pending";
  return result.isError ? "error" : "success";
}

/** Mid-turn prompts can lack a uuid. Text alone would merge every "yes" into one. */
function identityOf(entry: Entry): string | Entry {
  if (entry.uuid !== undefined) return entry.uuid;
  return entry.timestamp && entry.prompt ? `${entry.timestamp} ${entry.prompt}` : entry;
}

/** A copy starts no earlier than its original, may still name it, and was created after it. */
function originalsFirst(a: Source, b: Source): number {
  const timeAt = ({ reading }: Source, position: number): number =>
    reading.index.entries.at(position)?.time ?? 0;
  const namesAnother = ({ reading, sessionId }: Source): number =>
    Number((reading.index.namedSession ?? sessionId) !== sessionId);
  return (
    Number(a.file.subagent) - Number(b.file.subagent) ||
    timeAt(a, 0) - timeAt(b, 0) ||
    namesAnother(a) - namesAnother(b) ||
    a.file.stats.birthtimeMs - b.file.stats.birthtimeMs ||
    timeAt(a, -1) - timeAt(b, -1) ||
    (a.file.path < b.file.path ? -1 : 1)
  );
}
