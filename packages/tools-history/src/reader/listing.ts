import { type Dirent, readdirSync, type Stats, statSync } from "node:fs";
import { sep } from "node:path";
import { errorCode } from "@mcp-sluice/internal/errors";
import { pace } from "@mcp-sluice/internal/process";
import type { Project } from "./project.js";

const EXTENSION = ".jsonl";

export interface ListedFile {
  path: string;
  stats: Stats;
  subagent: boolean;
  /** Undefined for a subagent's file that lies beside the sessions: only its records tell. */
  sessionId: string | undefined;
}

/** The paths that could not be read, each with its error code. */
export type Unreadable = Map<string, string>;

/** Every transcript in the project's folders, most recently written first. */
export async function listTranscripts(
  projectsDir: string,
  project: Project,
  { unreadable, signal }: { unreadable: Unreadable; signal: AbortSignal },
): Promise<ListedFile[]> {
  const files: ListedFile[] = [];

  function entriesOf(folder: string): Dirent[] {
    try {
      return readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      noteUnreadable(folder, error, unreadable);
      return [];
    }
  }

  function add(path: string, subagent: boolean, sessionId: string | undefined): void {
    try {
      const stats = statSync(path);
      if (stats.isFile()) files.push({ path, stats, subagent, sessionId });
    } catch (error) {
      noteUnreadable(path, error, unreadable);
    }
  }

  function addSubagents(folder: string, sessionId: string): void {
    for (const entry of entriesOf(folder)) {
      const path = folder + sep + entry.name;
      if (entry.isDirectory()) addSubagents(path, sessionId);
      // A workflow keeps its journal among its agents' transcripts.
      else if (path.endsWith(EXTENSION) && entry.name !== "journal.jsonl") {
        add(path, true, sessionId);
      }
    }
  }

  for (const { name: slug } of entriesOf(projectsDir).filter(({ name }) =>
    project.hasFolder(name),
  )) {
    for (const { name } of entriesOf(projectsDir + sep + slug)) {
      const path = [projectsDir, slug, name].join(sep);
      if (!name.endsWith(EXTENSION)) addSubagents(`${path}${sep}subagents`, name);
      else if (name.startsWith("agent-")) add(path, true, undefined);
      else add(path, false, name.slice(0, -EXTENSION.length));
      await pace(signal);
    }
  }
  return files.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs || (a.path < b.path ? -1 : 1));
}

/** Old transcripts are deleted at any time, and one that cannot be read costs only itself. */
export function noteUnreadable(path: string, error: unknown, unreadable: Unreadable): void {
  if (!(error instanceof Error && "syscall" in error)) throw error;
  const code = String(errorCode(error));
  if (code !== "ENOENT" && code !== "ENOTDIR") unreadable.set(path, code);
}
