import { ToolError } from "@mcp-sluice/internal/errors";
import { nameSome } from "../files.js";
import { gitList, type Repository } from "../git/git.js";
import { commitOf, stagedPaths, stagedTree } from "../git/status.js";
import { collectOutput } from "../process/output.js";
import { runProcess } from "../process/run-process.js";
import { rememberPass } from "./run-steps.js";
import type { Outcome, Run, Step } from "./step.js";
import type { CommitOptions } from "./types.js";

export async function checkMerged({ top }: Repository): Promise<void> {
  const conflicts = await gitList(top, [
    "diff",
    "--cached",
    "--name-only",
    "-z",
    "--diff-filter=U",
  ]);
  if (conflicts.length > 0) {
    throw new ToolError("UNMERGED", `There are conflicts in ${nameSome(conflicts)}.`, {
      suggestion: "Resolve them, and stage the files.",
    });
  }
}

/** Refuses, before any check has run, what could not be committed. */
export async function checkCommittable(
  repository: Repository,
  { amend }: CommitOptions,
): Promise<void> {
  const { prefix } = repository;
  if (amend && !(await commitOf(repository, "HEAD"))) {
    throw new ToolError("GIT_ERROR", "There is no commit to amend.", {
      suggestion: "Make the first commit without it.",
    });
  }
  const staged = await stagedPaths(repository);
  if (!amend && (await isEmptyCommit(repository, staged))) {
    throw new ToolError("NOTHING_STAGED", "Nothing is staged.", {
      suggestion: "Stage the changes to commit with `git add`.",
    });
  }
  const outside = staged.filter((path) => !path.startsWith(prefix));
  if (outside.length > 0) {
    const message = `${prefix} is the project, so no check covers the staged ${nameSome(outside)}.`;
    throw new ToolError("STAGED_OUTSIDE_ROOT", message, {
      suggestion: "Unstage those, or make the top of the repository the root.",
    });
  }
}

/** Git would take a commit that a hook has emptied, and words its own refusal as a failure. */
export async function refuseIfUndone({ repository }: Run, advice: string): Promise<void> {
  if (!(await isEmptyCommit(repository, await stagedPaths(repository)))) return;
  throw new ToolError("NOTHING_STAGED", "The fixes undid all that was staged.", {
    suggestion: `Nothing was committed. ${advice}`,
  });
}

/** A merge is worth a commit even if it changes no file. */
async function isEmptyCommit(repository: Repository, staged: string[]): Promise<boolean> {
  return staged.length === 0 && !(await commitOf(repository, "MERGE_HEAD"));
}

export function commitStep(run: Run, name: string): Step {
  const extraMs = run.config.timeoutMs;
  return { name, tool: "git", action: "commit", extraMs, work: (signal) => commit(run, signal) };
}

/** An ordinary `git commit`, so that the user's hooks, signing and merge state all apply. */
async function commit(run: Run, signal: AbortSignal): Promise<Outcome> {
  const { repository, head, tree } = run;
  if ((await commitOf(repository, "HEAD")) !== head) {
    throw new ToolError("HEAD_MOVED", "HEAD moved while the checks ran.", {
      suggestion: "Nothing was committed. Look at `git log`, then run it again.",
    });
  }

  // A pre-commit hook may stage other content. Git starts the editor after that hook and gives up
  // if it fails, so an editor that compares the trees stops such a commit before it exists.
  const env = { ...process.env, GIT_EDITOR: `test "$(git write-tree)" = ${tree} && :` };
  const { message, amend } = run.options;
  const command = ["git", "commit", "--edit", "--no-status", "--cleanup=whitespace"];
  if (message !== undefined) command.push("--file=-");
  if (amend) command.push("--amend");
  await rememberPass(run);
  const output = collectOutput();
  let detail = "";
  const code = await runProcess(command, {
    ...output,
    cwd: repository.top,
    env,
    input: message,
    // Signing and hooks may need to ask the person something.
    keepTerminal: process.stdin.isTTY,
    timeoutMs: run.config.timeoutMs,
    signal,
  }).catch(async (error: unknown) => {
    // Cancelled or timed out in a post-commit hook, when the commit is made already.
    if ((await commitOf(repository, "HEAD")) === head) throw error;
    detail = "The commit was made, but git was stopped in a later hook.";
    return 0;
  });
  if (code === 0) return { status: "passed", detail };

  if ((await stagedTree(repository)) === tree) {
    if (!amend) await refuseIfUndone(run, "Stage a change that the fixers keep.");
    return { status: "failed", detail: output.text() };
  }
  throw new ToolError("INDEX_CHANGED", "What is staged changed during git's own hooks.", {
    suggestion:
      "Nothing was committed. Look at `git diff --cached`, then run it again to check that.",
  });
}
