// What was said in a timeline. Only prompts are in the index, and the rest is read as it is needed.
import { fieldsOf } from "@mcp-sluice/internal/json";
import { LRUCache } from "lru-cache";
import { groupBy } from "../../collections.js";
import { cleanText } from "../../text/clean.js";
import type { CallText, WithText } from "./call-text.js";
import type { Entry } from "../files/file-index.js";
import { stringOf } from "../files/records.js";
import { revisit } from "../files/revisit.js";
import type { Role } from "./roles.js";
import type { Call, Timeline, Turn } from "./timeline.js";

const CACHE_SIZE = 8 * 1024 * 1024;
const PLAN_TOOLS = new Set(["ExitPlanMode", "exit_plan_mode"]);
const QUESTION_TOOLS = new Set(["AskUserQuestion", "request_user_input", "ask_user"]);
const REASON_FOR_REFUSAL = /\bthe user said:\s*(.+)/s;

/** A place where something may have been said. */
export interface Saying {
  role: Role;
  turn: Turn;
  /** For a plan or an answer, which a call carries. */
  call?: Call;
}

export interface Message extends Saying {
  /** Whole and masked. */
  text: string;
}

/** The sayings in the same order, without those that prove to have no text. */
export type LoadMessages = (sayings: Saying[], signal: AbortSignal) => Promise<Message[]>;

/** Oldest first. */
export function sayingsIn({ turns, calls }: Pick<Timeline, "turns" | "calls">): Saying[] {
  const carried = groupBy(calls.flatMap(sayingsOfCall), (saying) => saying.turn);
  return turns.flatMap((turn) => {
    const role = roleOf(turn);
    return [...(role ? [{ role, turn }] : []), ...(carried.get(turn) ?? [])];
  });
}

function roleOf({ entry, prompt, subagent }: Turn): Role | undefined {
  if (prompt !== undefined) return "user";
  if (entry.wrote === "plan") return "plan";
  if (entry.wrote === "reply") return subagent ? "subagent" : "assistant";
  return subagent || entry.gesture === "interrupt" ? undefined : entry.gesture;
}

function sayingsOfCall(call: Call): Saying[] {
  const { name, status, turn, result } = call;
  const sayings: Saying[] = PLAN_TOOLS.has(name) ? [{ role: "plan", turn, call }] : [];
  const isAnswered = result?.rejected || (QUESTION_TOOLS.has(name) && status === "success");
  return isAnswered ? [...sayings, { role: "answer", turn, call }] : sayings;
}

export function createMessageLoader(withText: WithText): LoadMessages {
  const cache = new LRUCache<Entry, string>({ maxSize: CACHE_SIZE });

  return async (sayings, signal) => {
    const texts = new Map<Entry, string>();
    const missing: Entry[] = [];
    for (const { turn } of sayings.filter(({ call }) => !call)) {
      const known = turn.prompt ?? cache.get(turn.entry);
      if (known === undefined) missing.push(turn.entry);
      else texts.set(turn.entry, known);
    }
    await revisit(missing, signal, (entry, blocks) => {
      const parts = blocks.flatMap((block) => (block.type === "text" ? block.text : []));
      const text = cleanText(parts.join("\n").trim());
      texts.set(entry, text);
      cache.set(entry, text, { size: text.length + 1 });
    });

    const calls = sayings.flatMap(({ call }) => call ?? []);
    const loaded = await withText(calls, { input: true, output: true }, signal);
    const byCall = new Map(loaded.map((text) => [text.call, text]));
    return sayings.flatMap((saying) => {
      const carrier = saying.call && byCall.get(saying.call);
      const text = carrier ? carriedText(saying.role, carrier) : texts.get(saying.turn.entry);
      return text ? { ...saying, text } : [];
    });
  };
}

function carriedText(role: Role, { call, input, output }: CallText): string | undefined {
  if (role === "plan") return stringOf(fieldsOf(input).plan);
  return call.result?.rejected ? REASON_FOR_REFUSAL.exec(output)?.[1] : output;
}
