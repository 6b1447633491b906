import { execFile } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { errorMessage, ToolError } from "@mcp-sluice/internal/errors";
import { projectRoot } from "@mcp-sluice/internal/project";
import { locate } from "../state/locations.js";
import { editClaudeSettings } from "./claude-settings.js";
import {
  CHECKS_HOOK_NAME,
  checksHook,
  HALT_HOOK,
  installGitHook,
  uninstallGitHook,
} from "./git-hook.js";

export interface HookOptions {
  /** The project. Default: `CLAUDE_PROJECT_DIR`, then the working directory. */
  root?: string;
  /** The program and arguments that start `sluice`. Default: `["sluice"]`. */
  sluice?: string[];
  /** Also makes a plain `git commit` check what is staged. */
  checks?: boolean;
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
  checks = false,
}: HookOptions = {}): Promise<HookChange[]> {
  const project = projectRoot(root);
  const start = sluice.map(quote).join(" ");
  return apply(project, `${start} hook claude`, async (folder) => {
    const guard = await installGitHook(folder, HALT_HOOK);
    if (!checks) return [guard];
    // Git runs a hook at the top of whichever worktree is committing.
    const prefix = `./${await git(project, "rev-parse", "--show-prefix")}`;
    const hook = checksHook(`${start} hook pre-commit --root ${quote(prefix)}`);
    return [guard, await installGitHook(folder, hook)];
  });
}

/** Removes them all, and leaves everything else as it was. */
export function uninstallHooks({ root }: Pick<HookOptions, "root"> = {}): Promise<HookChange[]> {
  return apply(projectRoot(root), undefined, async (folder) => {
    const guard = await uninstallGitHook(folder, HALT_HOOK.name);
    const checks = await uninstallGitHook(folder, CHECKS_HOOK_NAME);
    return checks.changed ? [guard, checks] : [guard];
  });
}

async function apply(
  root: string,
  command: string | undefined,
  editGitHooks: (folder: string) => Promise<Omit<HookChange, "hook">[]>,
): Promise<HookChange[]> {
  if (!existsSync(root)) throw new ToolError("HOOK_ERROR", `There is no folder ${root}.`);
  // Whatever can be refused is refused before the first write.
  const { save, ...settings } = await editClaudeSettings(root, command);
  const changes: HookChange[] = [];
  for (const folder of await hookFolders(root)) {
    for (const change of await editGitHooks(folder)) changes.push({ hook: "git", ...change });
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
