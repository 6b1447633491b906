import { readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";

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
