import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import { runGit } from "@mcp-sluice/internal/process";

export interface Repository {
  /** The top of the working tree. Paths from git are relative to it. */
  top: string;
  /** The project's folder within it: empty, or ending in a slash. */
  prefix: string;
  gitDir: string;
  /** The git folder that all worktrees share. */
  commonDir: string;
  indexFile: string;
}

interface GitOptions {
  env?: NodeJS.ProcessEnv;
  input?: string;
}

/** Resolves to git's output. It takes no signal: a change to the index is never left half made. */
export async function git(cwd: string, args: string[], options: GitOptions = {}): Promise<string> {
  const env = { GIT_OPTIONAL_LOCKS: "0", GIT_LITERAL_PATHSPECS: "1", ...options.env };
  return (await runGit(cwd, args, { env, input: options.input })).toString();
}

/** For a command that is given `-z`. */
export async function gitList(
  cwd: string,
  args: string[],
  options?: GitOptions,
): Promise<string[]> {
  return (await git(cwd, args, options)).split("\0").filter(Boolean);
}

/** For `--stdin` with `-z`. */
export function asInput(items: readonly string[]): string {
  return items.map((item) => `${item}\0`).join("");
}

export async function openRepository(root: string): Promise<Repository> {
  const places = ["--show-toplevel", "--show-prefix", "--absolute-git-dir", "--git-common-dir"];
  const lines = (await git(root, ["rev-parse", ...places, "--git-path", "index"])).split("\n");
  const [top = "", prefix = "", gitDir = "", commonDir = "", indexFile = ""] = lines;
  return {
    top: await realpath(top),
    prefix,
    gitDir,
    commonDir: resolve(root, commonDir),
    indexFile: resolve(root, indexFile),
  };
}
