import { execFile } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { errorMessage, ToolError } from "@mcp-sluice/internal/errors";
import { projectRoot } from "@mcp-sluice/internal/project";
import { locate } from "../state/locations.js";
import { editClaudeSettings } from "./claude-settings.js";
import { installGitHook, uninstallGitHook } from "./git-hook.js";

export interface HookOptions {
  /** The project. Default: `CLAUDE_PROJECT_DIR`, then the working directory. */
  root?: string;
  /** The program and arguments that start `sluice`. Default: `["sluice"]`. */
  sluice?: string[];
}

export interface HookChange {
  hook: "git" | "claude";
  path: string;
  /** False when it was as wanted already. */
  changed: boolean;
}

/** Adds the git hook, if the project is in a repository, and the Claude Code hooks. */
export function installHooks({
  root,
  sluice = ["sluice"],
}: HookOptions = {}): Promise<HookChange[]> {
  return apply(projectRoot(root), `${sluice.map(quote).join(" ")} hook claude`);
}

/** Removes both, and leaves everything else as it was. */
export function uninstallHooks({ root }: Pick<HookOptions, "root"> = {}): Promise<HookChange[]> {
  return apply(projectRoot(root), undefined);
}

async function apply(root: string, command: string | undefined): Promise<HookChange[]> {
  if (!existsSync(root)) throw new ToolError("HOOK_ERROR", `There is no folder ${root}.`);
  // Whatever can be refused is refused before the first write.
  const { save, ...settings } = await editClaudeSettings(root, command);
  const changes: HookChange[] = [];
  for (const folder of await hookFolders(root)) {
    changes.push({ hook: "git", ...(await (command ? installGitHook : uninstallGitHook)(folder)) });
  }
  await save();
  return [...changes, { hook: "claude", ...settings }];
}

/** Usually one. With a relative `core.hooksPath`, each worktree has its own. */
async function hookFolders(root: string): Promise<string[]> {
  const inRepository = locate({ root }).controlFolders().length > 1;
  if (!inRepository) return [];
  const listing = await git(root, "worktree", "list", "--porcelain");
  const worktrees = [...listing.matchAll(/^worktree (.+)$/gm)].map((match) => match[1] ?? "");

  const folders = new Set<string>();
  const top = await git(root, "rev-parse", "--show-toplevel");
  for (const worktree of [top, ...worktrees.filter((path) => existsSync(resolve(path, ".git")))]) {
    const folder = resolve(worktree, await git(worktree, "rev-parse", "--git-path", "hooks"));
    if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) {
      throw new ToolError("HOOK_ERROR", `core.hooksPath is ${folder}, which is not a folder.`, {
        suggestion: "Unset it, or point it at a folder.",
      });
    }
    folders.add(folder);
  }
  return [...folders];
}

async function git(cwd: string, ...args: string[]): Promise<string> {
  try {
    return (await promisify(execFile)("git", args, { cwd })).stdout.trim();
  } catch (error) {
    throw new ToolError("HOOK_ERROR", `git could not find its hooks: ${errorMessage(error)}`, {
      suggestion: "Check that git is installed and can read this repository.",
    });
  }
}

/** Claude Code runs a hook's command in a POSIX shell, on Windows too. */
function quote(word: string): string {
  return /^[\w./@:=-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
