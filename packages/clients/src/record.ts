// `wrapped.json` in the state folder lists the files that were wrapped. It holds none of their text.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { ifMissing, ToolError } from "@mcp-sluice/internal/errors";
import { writeFileAtomic } from "@mcp-sluice/internal/fs";
import { fieldsOf, tryParse } from "@mcp-sluice/internal/json";
import { stateFolder } from "@mcp-sluice/internal/project";
import type { Path } from "./settings/document.js";

const VERSION = 1;

/**
 * Unwrapping removes what it empties, and `read_result` from a list of tools. These marks name the
 * places where the person had just that before, such as `"args": []`, which must then stay.
 */
export type Kept = Set<string>;

export const markOf = (path: Path): string => JSON.stringify(path);

export function setKept(kept: Kept, path: Path, isKept: boolean): void {
  if (isKept) kept.add(markOf(path));
  else kept.delete(markOf(path));
}

export interface WrappedFile {
  client: string;
  /** The folder of its project, unless it is the user's own. */
  project?: string;
  kept: string[];
}

const recordPath = (): string => join(stateFolder(), "wrapped.json");

/** By each file's real path. */
export async function readRecord(): Promise<Map<string, WrappedFile>> {
  const text = await readFile(recordPath(), "utf8").catch(ifMissing);
  if (text === undefined) return new Map();
  const { version, files } = fieldsOf(tryParse(text));
  if (version !== VERSION) {
    throw new ToolError("UNREADABLE_FILE", `${recordPath()} is damaged, or from a newer release.`, {
      suggestion: "Update Sluice, or delete that file and run the command in each project.",
    });
  }
  const entries = Object.entries(fieldsOf(files)).map(([path, file]): [string, WrappedFile] => {
    const { client, project, kept } = fieldsOf(file);
    const known = { client: String(client), kept: [kept ?? []].flat().map(String) };
    return [path, typeof project === "string" ? { ...known, project } : known];
  });
  return new Map(entries);
}

/** Records a file, or with no entry forgets it. */
export async function recordFile(path: string, entry?: WrappedFile): Promise<void> {
  const files = await readRecord();
  if (entry) files.set(path, entry);
  else if (!files.delete(path)) return;
  const text = JSON.stringify({ version: VERSION, files: Object.fromEntries(files) }, null, 2);
  await writeFileAtomic(recordPath(), `${text}\n`, { private: true, durable: true });
}
