// What the index knows of calls and turns, without a read from disk.
import { cleanText } from "../../text/clean.js";
import type { FileAction, ToolUse } from "../files/file-index.js";
import type { Call, Turn } from "./timeline.js";

const FILE_ACTIONS = new Map<string, FileAction>([
  ["Read", "Read"],
  ["NotebookRead", "Read"],
  ["Edit", "Edit"],
  ["MultiEdit", "Edit"],
  ["NotebookEdit", "Edit"],
  ["Write", "Write"],
  ["read_file", "Read"],
  ["replace", "Edit"],
  ["write_file", "Write"],
]);

export interface Subject {
  file?: string;
  command?: string;
}

export interface FileAccess {
  call: Call;
  file: string;
  action: FileAction;
}

const subjects = new WeakMap<ToolUse, Subject>();

/** The path or the command in a call's input, masked. */
export function subjectOf({ use }: Call): Subject {
  const subject = subjects.get(use) ?? {
    ...(use.rawFile !== undefined && { file: cleanText(use.rawFile) }),
    ...(use.rawCommand !== undefined && { command: cleanText(use.rawCommand) }),
  };
  subjects.set(use, subject);
  return subject;
}

/** The calls that read or change a file. A search has a path too, but is no access. */
export function fileAccesses(calls: readonly Call[]): FileAccess[] {
  return calls.flatMap((call) => {
    const { patched } = call.use;
    if (patched) {
      return patched.map(({ rawFile, action }) => ({ call, file: cleanText(rawFile), action }));
    }
    const action = FILE_ACTIONS.get(call.name);
    const file = action && subjectOf(call).file;
    return action && file ? { call, file, action } : [];
  });
}

export function changedFile({ call, action }: FileAccess): boolean {
  return action !== "Read" && call.status === "success";
}

/** Whether its tool is one that changes files. */
export function isChange({ name, use }: Call): boolean {
  return use.patched !== undefined || (FILE_ACTIONS.get(name) ?? "Read") !== "Read";
}

/** The MCP server of a call, or undefined for one of the agent's own tools. */
export function serverOf({ name, use }: Call): string | undefined {
  return use.server ?? /^mcp__(.+?)__/.exec(name)?.[1];
}

export function durationOf({ turn, result }: Call): number | null {
  if (!result?.entry.timestamp || !turn.entry.timestamp) return null;
  // A result is sometimes stamped just before its call.
  return Math.max(0, result.entry.time - turn.entry.time);
}

/** Where a turn stands, as the fields of a row. */
export function placeOf(turn: Turn): {
  turn: number;
  timestamp: string | null;
  session_id: string;
} {
  return { turn: turn.number, timestamp: turn.entry.timestamp ?? null, session_id: turn.sessionId };
}

/** From the earliest dated turn to the latest. */
export function millisecondsSpanned(turns: readonly Turn[]): number {
  let [first, last] = [Infinity, -Infinity];
  for (const { entry } of turns) {
    if (entry.timestamp === undefined) continue;
    first = Math.min(first, entry.time);
    last = Math.max(last, entry.time);
  }
  return Math.max(0, last - first);
}

export function minutesSpanned(turns: readonly Turn[]): number {
  return Math.round(millisecondsSpanned(turns) / 60_000);
}
