import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { realOrSame } from "./paths.js";

/**
 * A checkout's own git folder, and the one that it shares. They differ in a linked worktree.
 * They are found by reading files, because git may be missing or may be the thing that is broken.
 */
export function gitFolders(checkout: string): { own: string; common: string } {
  // In a worktree or a submodule, `.git` is a file that points to the real folder.
  const pointer = /^gitdir: *(.+)/.exec(textOf(join(checkout, ".git")))?.[1];
  const own = resolve(checkout, pointer?.trim() ?? ".git");
  return { own, common: resolve(own, textOf(join(own, "commondir")).trim()) };
}

function textOf(path: string): string {
  try {
    return statSync(path).isFile() ? readFileSync(path, "utf8") : "";
  } catch {
    return "";
  }
}

/** The top of the checkout that holds this folder, if one does. */
export function checkoutOf(start: string): string | undefined {
  for (let folder = start; ; folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
    if (dirname(folder) === folder) return undefined;
  }
}

/** The real path of the git folder that all worktrees of this folder's repository share. */
export function repositoryOf(folder: string): string | undefined {
  const checkout = checkoutOf(folder);
  const common = checkout && gitFolders(checkout).common;
  return common && realOrSame(common);
}
