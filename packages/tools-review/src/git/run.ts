import { GitFailed, runGit } from "@mcp-sluice/internal/process";

const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

// These keep the user's settings from starting a program or changing how paths are printed.
const SETTINGS = [
  "core.fsmonitor=false",
  "core.hooksPath=/dev/null",
  "core.splitIndex=false",
  // A sparse checkout would refuse a new file outside its folders. Its absent files stay listed.
  "core.sparseCheckout=false",
  "core.quotePath=false",
  "diff.suppressBlankEmpty=false",
];

export interface Repository {
  root: string;
  env?: Record<string, string>;
  signal?: AbortSignal;
}

export function git(
  { root, env, signal }: Repository,
  args: string[],
  input = "",
): Promise<Buffer> {
  return runGit(root, args, {
    env: { GIT_DIFF_OPTS: undefined, ...env },
    settings: SETTINGS,
    maxOutputBytes: MAX_OUTPUT_BYTES,
    input,
    signal,
  });
}

export async function gitLine(repository: Repository, args: string[]): Promise<string> {
  return (await git(repository, args)).toString().replace(/\n$/, "");
}

/** For a question that git answers with status 1 when there is no such thing. */
export function gitLookup(repository: Repository, args: string[]): Promise<string | null> {
  return gitLine(repository, args).catch((error: unknown) =>
    error instanceof GitFailed ? null : Promise.reject(error),
  );
}
