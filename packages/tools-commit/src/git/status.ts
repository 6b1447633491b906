import { ToolError } from "@mcp-sluice/internal/errors";
import { ifRefused } from "../files.js";
import { git, gitList, type Repository } from "./git.js";

/** The id of what is staged. Two equal ids mean the same content. */
export async function stagedTree({ top }: Repository): Promise<string> {
  return (await git(top, ["write-tree"])).trim();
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
export function modifiedPaths(top: string, env?: NodeJS.ProcessEnv): Promise<string[]> {
  const flags = ["--name-only", "-z", "--no-renames", "--ignore-submodules"];
  return gitList(top, ["-c", "diff.autoRefreshIndex=true", "diff", ...flags], { env });
}

/** Every path that holds, or may hold, work that is not staged. Untracked files count. */
export async function unstagedPaths({ top }: Repository): Promise<Set<string>> {
  const [status, entries, sparse] = await Promise.all([
    gitList(top, ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"]),
    gitList(top, ["ls-files", "-v", "-z"]),
    git(top, ["config", "--type=bool", "--default=false", "core.sparseCheckout"]),
  ]);
  // Git was told not to look at these, by assume-unchanged or skip-worktree.
  const unwatched = sparse.trim() === "true" ? /^[a-z]/ : /^[a-zS]/;
  return new Set([
    ...status.filter((line) => line[1] !== " ").map((line) => line.slice(3)),
    ...entries.filter((line) => unwatched.test(line)).map((line) => line.slice(2)),
  ]);
}

/** Those of the paths that are in the project, relative to its root. */
export function inProject({ prefix }: Repository, paths: Iterable<string>): string[] {
  const inside = [...paths].filter((path) => path.startsWith(prefix));
  return inside.map((path) => path.slice(prefix.length));
}
