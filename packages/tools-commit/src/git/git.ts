import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import { errorCode, ToolError } from "@mcp-sluice/internal/errors";
import { maskSecrets } from "@mcp-sluice/internal/text";
import { runProcess } from "../process/run-process.js";

const TIMEOUT_MS = 600_000;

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
  let [stdout, stderr] = ["", ""];
  const code = await runProcess(["git", ...args], {
    cwd,
    env: { ...process.env, GIT_OPTIONAL_LOCKS: "0", GIT_LITERAL_PATHSPECS: "1", ...options.env },
    input: options.input,
    timeoutMs: TIMEOUT_MS,
    onStdout: (text) => {
      stdout += text;
    },
    onStderr: (text) => {
      stderr += text;
    },
  }).catch((error: unknown) => {
    if (errorCode(error) !== "ENOENT") throw error;
    throw new ToolError("GIT_ERROR", "git was not found.", { suggestion: "Install git." });
  });
  if (code === 0) return stdout;
  throw new ToolError("GIT_ERROR", `git ${args[0]} failed: ${maskSecrets(stderr).trim()}`, {
    suggestion: "Put the repository right, then try again.",
  });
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
