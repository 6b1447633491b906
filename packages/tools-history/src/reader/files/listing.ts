// What an agent uses to find its transcripts.
import { readdirSync, statSync } from "node:fs";
import { sep } from "node:path";
import { errorCode } from "@mcp-sluice/internal/errors";
import type { Walk } from "../../agents/agent.js";
import type { Glancer } from "./glance.js";
import { UnpackError } from "./open.js";

/** The paths that could not be read, each with the reason. */
export type Unreadable = Map<string, string>;

export function createWalk(glancer: Glancer, unreadable: Unreadable, signal: AbortSignal): Walk {
  function attempt<Value>(path: string, action: () => Value): Value | undefined {
    try {
      return action();
    } catch (error) {
      return noteUnreadable(path, error, unreadable);
    }
  }

  const entriesOf: Walk["entriesOf"] = (folder) =>
    attempt(folder, () => readdirSync(folder, { withFileTypes: true })) ?? [];
  const filesBelow: Walk["filesBelow"] = (folder) =>
    entriesOf(folder).flatMap((entry) => {
      const path = folder + sep + entry.name;
      return entry.isDirectory() ? filesBelow(path) : path;
    });

  return {
    signal,
    entriesOf,
    filesBelow,
    find(agent, path) {
      const stats = attempt(path, () => statSync(path));
      return stats?.isFile() ? { agent, path, stats } : undefined;
    },
    glance: (file) =>
      glancer(file, signal).catch((error: unknown) => noteUnreadable(file.path, error, unreadable)),
  };
}

/** Old transcripts are deleted at any time, and one that cannot be read costs only itself. */
export function noteUnreadable(path: string, error: unknown, unreadable: Unreadable): undefined {
  if (error instanceof UnpackError) return void unreadable.set(path, error.message);
  if (!(error instanceof Error && "syscall" in error)) throw error;
  const code = String(errorCode(error));
  if (code !== "ENOENT" && code !== "ENOTDIR") unreadable.set(path, code);
  return undefined;
}
