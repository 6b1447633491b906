import { readFile } from "node:fs/promises";
import { ifMissing, ToolError } from "@mcp-sluice/internal/errors";
import { ifRefused } from "../files.js";
import { git, gitList, type Repository } from "./git.js";

export const LINK_MODE = "120000";
export const SUBMODULE_MODE = "160000";

/** A file, a link or a submodule, as git records it. The path is relative to the top. */
export interface Entry {
  mode: string;
  id: string;
  path: string;
}

// Every step asks for these again, and starting git costs more than comparing what they came from.
let lastIndex: { top: string; bytes: Buffer; tree: string } | undefined;
let lastTree: { tree: string; entries: Entry[] } | undefined;

/** The id of what is staged. Two equal ids mean the same content. */
export async function stagedTree({ top, indexFile }: Repository): Promise<string> {
  const bytes = await readFile(indexFile).catch(ifMissing);
  if (lastIndex?.top === top && bytes?.equals(lastIndex.bytes)) return lastIndex.tree;
  const tree = (await git(top, ["write-tree"])).trim();
  const after = await readFile(indexFile).catch(ifMissing);
  if (bytes && after?.equals(bytes)) lastIndex = { top, bytes, tree };
  return tree;
}

export async function entriesOf({ top }: Repository, tree: string): Promise<Entry[]> {
  if (lastTree?.tree === tree) return lastTree.entries;
  const entries = (await gitList(top, ["ls-tree", "-r", "-z", tree])).map((line) => {
    const [mode = "", , id = ""] = line.split(/[ \t]/, 3);
    return { mode, id, path: line.slice(line.indexOf("\t") + 1) };
  });
  lastTree = { tree, entries };
  return entries;
}

export function isFile(entry: Entry | undefined): boolean {
  return entry?.mode.startsWith("100") ?? false;
}

export async function expectTree(repository: Repository, tree: string): Promise<void> {
  if ((await stagedTree(repository)) !== tree) throw indexChanged();
}

export function indexChanged(): ToolError {
  return new ToolError("INDEX_CHANGED", "What is staged changed while it was being checked.", {
    suggestion: "Nothing was committed. Look at `git status`, then run it again.",
  });
}

/** The commit that a name such as `HEAD` stands for, if there is one. */
export async function commitOf({ top }: Repository, name: string): Promise<string | undefined> {
  return (await git(top, ["rev-parse", "--quiet", "--verify", name]).catch(ifRefused))?.trim();
}

/** The paths that the next commit adds, changes or removes. */
export function stagedPaths({ top }: Repository): Promise<string[]> {
  const flags = ["--name-only", "-z", "--no-renames", "--ignore-submodules=none"];
  return gitList(top, ["diff", "--cached", ...flags]);
}

/** The tracked paths whose files differ from an index. */
export function modifiedPaths(
  top: string,
  { env, among = [] }: { env?: NodeJS.ProcessEnv; among?: string[] } = {},
): Promise<string[]> {
  const flags = ["--name-only", "-z", "--no-renames", "--ignore-submodules"];
  return gitList(top, ["-c", "diff.autoRefreshIndex=true", "diff", ...flags, "--", ...among], {
    env,
  });
}

/** Every path that holds, or may hold, work that is not staged. Untracked files count. */
export async function unstagedPaths({ top }: Repository): Promise<Set<string>> {
  const [status, entries] = await Promise.all([
    gitList(top, ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"]),
    gitList(top, ["ls-files", "-v", "-z"]),
  ]);
  // Git was told not to look at these, by assume-unchanged or skip-worktree.
  const unwatched = entries.filter((line) => /^[a-zS]/.test(line));
  // A sparse checkout sets skip-worktree on the files that it leaves out.
  const sparse = ["config", "--type=bool", "--default=false", "core.sparseCheckout"];
  const isSparse = unwatched.length > 0 && (await git(top, sparse)).trim() === "true";
  return new Set([
    ...status.filter((line) => line[1] !== " ").map((line) => line.slice(3)),
    ...unwatched.filter((line) => !isSparse || line[0] !== "S").map((line) => line.slice(2)),
  ]);
}

/** A file that has a filter may differ from what is staged, though git says that it does not. */
export async function holdsJustStaged(repository: Repository): Promise<boolean> {
  const args = ["ls-files", "-z", "--", ".", ":(exclude,attr:!filter)"];
  const [unstaged, filtered] = await Promise.all([
    unstagedPaths(repository),
    git(repository.top, args, { env: { GIT_LITERAL_PATHSPECS: "0" } }),
  ]);
  return unstaged.size === 0 && filtered === "";
}

/** Those of the paths that are in the project, relative to its root. */
export function inProject({ prefix }: Repository, paths: Iterable<string>): string[] {
  const inside = [...paths].filter((path) => path.startsWith(prefix));
  return inside.map((path) => path.slice(prefix.length));
}
