// Indexes Codex's calls. In code mode the model calls `exec` with a script, which makes the real ones.
import { fieldsOf } from "@mcp-sluice/internal/json";
import { pathFrom } from "../../reader/selection/area.js";
import type { Entry, FileAction, ToolResult, ToolUse } from "../../reader/files/file-index.js";
import { stringOf } from "../../reader/files/records.js";
import { weigh } from "../../reader/files/tokens.js";
import type { CodexCall, Outcome } from "./items.js";

const PATCHED_FILE = /^\*\*\* (Add|Update|Delete) File: (.+)$/gm;
const REFUSED = /^(?:[\w ]+ )?rejected by user\b/;

/** A script, and the results of the calls that it has made so far. */
export interface Script {
  use: ToolUse;
  made: ToolResult[];
}

export function addUse(
  { id, name, input }: CodexCall & { id: string },
  entry: Entry,
  cwd?: string,
): ToolUse {
  const args = fieldsOf(input);
  const rawCommand = commandOf(args.cmd ?? args.command);
  const isPatch = name === "apply_patch" || rawCommand?.startsWith("apply_patch");
  const patched = (isPatch ? patchedFiles(args.changes, rawCommand ?? args.input) : []).map(
    ([kind, path]): { rawFile: string; action: FileAction } => ({
      rawFile: pathFrom(stringOf(args.workdir) ?? cwd, path),
      action: kind.toLowerCase() === "add" ? "Write" : "Edit",
    }),
  );
  const rawFile = patched[0]?.rawFile ?? stringOf(args.path);
  const use = { id, name, rawFile, rawCommand, ...(isPatch && { patched }), entry };
  entry.file.uses.set(id, use);
  return use;
}

export function addResult(id: string, { text, isError }: Outcome, entry: Entry): ToolResult {
  const rejected = isError && REFUSED.test(text);
  const result = { id, isError, rejected, size: text.length, tokens: weigh(text), entry };
  entry.file.results.set(id, result);
  return result;
}

/** The script is a call of its own only if it made none, or failed although none of them did. */
export function endScript({ use, made }: Script, own: ToolResult): void {
  if (made.length === 0) return;
  if (own.isError && !made.some((result) => result.isError)) use.entry.file.uses.set(use.id, use);
  // Only what the script printed reached the model, so its calls share that.
  const total = made.reduce((sum, result) => sum + result.tokens, 0);
  for (const result of made) {
    result.tokens = Math.round(own.tokens * (total > 0 ? result.tokens / total : 1 / made.length));
  }
  own.tokens = 0;
}

/** A command is text, or the words of a shell that runs it, as in `bash -lc <text>`. */
function commandOf(command: unknown): string | undefined {
  if (!Array.isArray(command)) return stringOf(command);
  const isScript = command.length === 3 && /^-l?c$/.test(String(command[1]));
  return isScript ? String(command[2]) : command.join(" ");
}

function patchedFiles(changes: unknown, patch: unknown): [kind: string, path: string][] {
  if (typeof patch === "string") {
    return [...patch.matchAll(PATCHED_FILE)].map(([, kind = "", path = ""]) => [kind, path.trim()]);
  }
  return Object.entries(fieldsOf(changes)).map(([path, change]) => [
    String(fieldsOf(change).type),
    path,
  ]);
}
