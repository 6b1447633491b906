// Joins transcripts into one history, in which what was copied between them counts once.
import { pace } from "@mcp-sluice/internal/process";
import {
  type Entry,
  type FileIndex,
  keepResult,
  type ToolResult,
  type ToolUse,
  type Usage,
} from "../files/file-index.js";
import type { Period } from "../selection/period.js";
import type { Source } from "../selection/sources.js";
import { combine } from "../files/tokens.js";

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

/** What a response used, and the session that pays for it. */
export interface Spend {
  sessionId: string;
  usage: Usage;
}

export interface Timeline {
  /** Oldest first. */
  turns: readonly Turn[];
  /** Oldest first. */
  calls: readonly Call[];
  spends: readonly Spend[];
  /** The main transcript of each session, by its id. */
  sessions: ReadonlyMap<string, Source>;
  sources: readonly Source[];
}

export async function buildTimeline(
  sources: Source[],
  isOneSession: boolean,
  signal: AbortSignal,
): Promise<Timeline> {
  const turnsByKey = new Map<string | Entry, Turn>();
  const callsByKey = new Map<string, Call>();
  const results = new Map<string, ToolResult>();
  const spends = new Map<string, Spend>();
  const sessions = new Map<string, Source>();
  const lineages = new Map<string, string>();
  const exchanges = new Set<string | undefined>();

  for (const source of sources.toSorted(originalsFirst)) {
    const { file, sessionId, reading, foreignParent } = source;
    const { index } = reading;
    if (foreignParent && !isOneSession) addExchanges(exchanges, foreignParent.index);
    const isInherited = ({ exchange }: Entry): boolean =>
      exchange !== undefined && exchanges.has(exchange);
    const copied = index.entries[0] && turnsByKey.get(identityOf(index.entries[0]));
    const origin = copied?.lineage ?? lineages.get(index.forkedFrom ?? "");
    const lineage = lineages.get(sessionId) ?? origin ?? sessionId;
    lineages.set(sessionId, lineage);

    for (const entry of index.entries) {
      const key = identityOf(entry);
      if (turnsByKey.has(key) || isInherited(entry)) continue;
      const subagent = file.subagent || entry.sidechain !== undefined;
      const ownThread = file.subagent ? index.path : sessionId;
      const thread = subagent && !file.subagent ? `${index.path} ${entry.sidechain}` : ownThread;
      const prompt = subagent ? undefined : entry.prompt;
      turnsByKey.set(key, { number: 0, entry, sessionId, lineage, subagent, thread, prompt });
    }
    for (const use of index.uses.values()) {
      const [turn, key] = [turnsByKey.get(identityOf(use.entry)), keyOf(index, use.id)];
      if (!turn || callsByKey.has(key)) continue;
      callsByKey.set(key, { name: use.name, status: "pending", turn, use, result: undefined });
    }
    for (const result of index.results.values()) {
      keepResult(results, keyOf(index, result.id), result);
    }
    for (const [id, usage] of index.usage) {
      if (!isInherited(usage.entry)) keepSpend(spends, keyOf(index, id), { sessionId, usage });
    }
    if (!file.subagent && index.hasWork && !sessions.has(sessionId)) {
      sessions.set(sessionId, source);
    }
    addExchanges(exchanges, index);
    await pace(signal);
  }

  const turns = [...turnsByKey.values()].sort((a, b) => a.entry.time - b.entry.time);
  turns.forEach((turn, position) => {
    turn.number = position + 1;
  });
  await pace(signal);

  for (const [key, call] of callsByKey) {
    call.result = results.get(key);
    call.status = statusOf(call.result);
  }
  const calls = [...callsByKey.values()].sort((a, b) => a.turn.number - b.turn.number);
  return { turns, calls, spends: [...spends.values()], sessions, sources };
}

/** The part of a timeline that lies in a period. Turns keep their numbers. */
export function during(timeline: Timeline, { from, to }: Period): Timeline {
  const isInside = ({ time }: Entry): boolean => time > 0 && time >= from && time <= to;
  const turns = timeline.turns.filter((turn) => isInside(turn.entry));
  const active = new Set(turns.map((turn) => turn.sessionId));
  return {
    turns,
    calls: timeline.calls.filter((call) => isInside(call.turn.entry)),
    spends: timeline.spends.filter((spend) => isInside(spend.usage.entry)),
    sessions: new Map([...timeline.sessions].filter(([id]) => active.has(id))),
    sources: timeline.sources,
  };
}

function addExchanges(exchanges: Set<string | undefined>, { entries, usage }: FileIndex): void {
  for (const { exchange } of entries) if (exchange) exchanges.add(exchange);
  for (const { entry } of usage.values()) if (entry.exchange) exchanges.add(entry.exchange);
}

/** A copy may have been made before a response was whole, so the largest counts stand. */
function keepSpend(spends: Map<string, Spend>, key: string, spend: Spend): void {
  const known = spends.get(key);
  if (known) known.usage = { ...known.usage, ...combine(known.usage, spend.usage, Math.max) };
  else spends.set(key, spend);
}

function statusOf(result: ToolResult | undefined): Call["status"] {
  if (!result) return "pending";
  return result.isError ? "error" : "success";
}

function keyOf({ ownId }: FileIndex, id: string): string {
  return ownId === undefined ? id : `${ownId} ${id}`;
}

/** Mid-turn prompts can lack a uuid. Text alone would merge every "yes" into one. */
function identityOf(entry: Entry): string | Entry {
  if (entry.uuid !== undefined) return keyOf(entry.file, entry.uuid);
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
    a.reading.index.precedence - b.reading.index.precedence ||
    timeAt(a, 0) - timeAt(b, 0) ||
    namesAnother(a) - namesAnother(b) ||
    a.file.stats.birthtimeMs - b.file.stats.birthtimeMs ||
    timeAt(a, -1) - timeAt(b, -1) ||
    (a.file.path < b.file.path ? -1 : 1)
  );
}
