// Finds the files that the commands work on.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { ToolError } from "@mcp-sluice/internal/errors";
import { checkoutOf, realOrSame } from "@mcp-sluice/internal/fs";
import { runGit } from "@mcp-sluice/internal/process";
import { type Client, foldersOf } from "./clients.js";
import type { WrappedFile } from "./record.js";
import { SHELL_HOOKS, type ShellHook } from "./shell/install.js";

export interface SettingsFile {
  client: Client;
  /** With its links followed, so that a link stays a link. */
  path: string;
  /** The folder of its project, unless it is the user's own. */
  project?: string;
  hasServers: boolean;
  /** The hook for the client's shell belongs in this file, which may not exist yet. */
  shell?: ShellHook;
}

/** The user's files, those of the project from `root` up to its checkout, and any in `recorded`. */
export function findFiles(
  clients: readonly Client[],
  root: string,
  recorded: ReadonlyMap<string, WrappedFile> = new Map(),
): SettingsFile[] {
  if (!existsSync(root)) {
    throw new ToolError("USAGE", `The project's folder ${root} does not exist.`, {
      suggestion: "Give --root a folder that does.",
    });
  }
  const folders = foldersOf();
  const files = new Map<string, SettingsFile>();
  const add = (client: Client, given: string, project?: string): void => {
    const path = realOrSame(given);
    if (!existsSync(path) || files.has(path)) return;
    files.set(path, { client, path, project, hasServers: true });
  };

  for (const client of clients) {
    for (const path of client.userFiles(folders)) add(client, path);
    const shell = SHELL_HOOKS.get(client.name);
    if (shell) {
      const path = realOrSame(shell.file(folders));
      files.set(path, { client, path, hasServers: files.has(path), shell });
    }
    for (const folder of foldersUpFrom(realOrSame(root))) {
      for (const name of client.projectFiles) add(client, join(folder, name), folder);
    }
    for (const [path, { client: name, project }] of recorded) {
      if (name === client.name && project) add(client, path, project);
    }
  }
  return [...files.values()];
}

function foldersUpFrom(folder: string): string[] {
  const isTop = (checkoutOf(folder) ?? folder) === folder;
  return isTop ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}

/** Whether the person uses this client, as far as its folders tell. */
export function isInUse({ client, shell }: SettingsFile): boolean {
  const folders = foldersOf();
  return [...client.userFiles(folders), shell?.home(folders) ?? ""].some(existsSync);
}

export async function isTracked(path: string): Promise<boolean> {
  const folder = dirname(path);
  if (!existsSync(path) || !checkoutOf(folder)) return false;
  const listed = await runGit(folder, ["--literal-pathspecs", "ls-files", "--", basename(path)], {
    // A repository's own settings could otherwise name a program for git to run.
    settings: ["core.fsmonitor=false"],
  });
  return listed.length > 0;
}
