// What installing hooks needs to ask of git.
import { existsSync, statSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { errorMessage, ifMissing, ToolError } from "@mcp-sluice/internal/errors";
import { writeFileAtomic } from "@mcp-sluice/internal/fs";
import { runGit } from "@mcp-sluice/internal/process";
import { locate } from "../state/locations.js";

/** Usually one, and the first is this worktree's. With a relative `core.hooksPath`, each worktree has its own. */
export async function hookFolders(root: string): Promise<string[]> {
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

export async function git(cwd: string, ...args: string[]): Promise<string> {
  try {
    return (await runGit(cwd, args)).toString().trim();
  } catch (error) {
    throw new ToolError("HOOK_ERROR", `git could not find its hooks: ${errorMessage(error)}`, {
      suggestion: "Check that git is installed and can read this repository.",
    });
  }
}

/**
 * A file that we make holds this machine's paths, and may lie among those that the team commits, as
 * husky 8's hooks do. It is listed in `info/exclude`, so that it stays in this clone.
 */
export async function setExcluded(
  folder: string,
  name: string,
  isExcluded: boolean,
): Promise<void> {
  const args = [
    "rev-parse",
    "--is-inside-work-tree",
    "--show-prefix",
    "--git-path",
    "info/exclude",
  ];
  // A shared hooks folder may be in no repository.
  const answer = await runGit(folder, args).catch(() => undefined);
  const [isInside, prefix = "", file = ""] = answer?.toString().split("\n") ?? [];
  if (isInside !== "true") return;

  const pattern = `/${prefix}${name}`.replace(/[\\*?[]/g, "\\$&");
  const entry = Buffer.from(`# Added by "sluice hook install".\n${pattern}\n`).toString("latin1");
  const path = resolve(folder, file);
  const text = (await readFile(path, "latin1").catch(ifMissing)) ?? "";
  if (text.includes(entry) === isExcluded) return;
  const next = isExcluded ? entry + text : text.replace(entry, "");
  await mkdir(dirname(path), { recursive: true });
  await writeFileAtomic(path, Buffer.from(next, "latin1"));
}
