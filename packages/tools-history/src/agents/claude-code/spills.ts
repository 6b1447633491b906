// Claude Code moves a long result to <session>/tool-results/, and keeps its start in the transcript.
import { lstatSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { fieldsOf } from "@mcp-sluice/internal/json";
import type { ToolResult } from "../../reader/files/file-index.js";
import { type Fields, stringOf } from "../../reader/files/records.js";

const MAX_BYTES = 64 * 1024 * 1024;
const POINTER = /^\s*<persisted-output>\s*[^\n]*?saved to: ([^\n]+)/;

/** Points the result at its file. That is sought beside the transcript, never at the recorded path. */
export function attachSpill(result: ToolResult, record: Fields, text: string): void {
  const recorded =
    stringOf(fieldsOf(record.toolUseResult).persistedOutputPath) ?? POINTER.exec(text)?.[1];
  if (recorded === undefined) return;

  const { file } = result.entry;
  const [name = "", , writer = ""] = recorded.trim().split(/[\\/]/).reverse();
  const below = file.path.lastIndexOf(`${sep}subagents${sep}`);
  const own = below === -1 ? file.path.replace(/\.jsonl$/, "") : file.path.slice(0, below);
  const folder = dirname(own);
  // A fork's results stay with the session that wrote them.
  for (const session of [basename(own), writer]) {
    const path = join(session, "tool-results", name);
    const size = session === ".." ? undefined : sizeOf(join(folder, path));
    if (size === undefined || size > MAX_BYTES) continue;
    result.spill = { folder, path };
    result.size = size;
    return;
  }
  file.lostSpills++;
}

function sizeOf(path: string): number | undefined {
  try {
    const stats = lstatSync(path);
    return stats.isFile() ? stats.size : undefined;
  } catch {
    return undefined;
  }
}
