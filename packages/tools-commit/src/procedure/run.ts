import { createFailureHandler } from "@mcp-sluice/failure";
import { readConfig } from "../config.js";
import { realRoot } from "../files.js";
import { git, openRepository } from "../git/git.js";
import { stagedTree } from "../git/status.js";
import { stageTracked } from "../git/working-tree.js";
import { approvalSteps } from "./approval.js";
import { archiveCheckStep, archiveStep, noteStep, roadmapStep } from "./bank-steps.js";
import { gateSteps, validateStep } from "./check-steps.js";
import { checkCommittable, checkMerged, commitStep } from "./commit-step.js";
import { checkInput } from "./input.js";
import { runSteps, startRun, warningsOf } from "./run-steps.js";
import { PROCEDURE, type Run, type Step } from "./step.js";
import type { CommitOptions, CommitResult } from "./types.js";

/**
 * Checks what is staged, step by step, and commits it. Rejects with a `ToolError`: `CHECK_FAILED`
 * for a check that says no, `TOOL_FAILURE` for a broken step, which also halts the project.
 *
 * @example
 * ```ts
 * import { runCommitProcedure } from "@mcp-sluice/tools-commit";
 *
 * const { commit } = await runCommitProcedure({ root: process.cwd(), message: "Add the cart" });
 * ```
 */
export async function runCommitProcedure(options: CommitOptions): Promise<CommitResult> {
  if (!options.root) throw new TypeError("runCommitProcedure needs a root: the project's folder.");
  const root = await realRoot(options.root);
  // The notice is in the error that the caller gets.
  const failures = createFailureHandler({ root, onFailure: "halt", notify: () => {} });
  const call = { tool: PROCEDURE, step: "start", signal: options.signal };
  const { run, unstage } = await failures.run(call, () => start(options));

  const steps = await runSteps(run, stepsOf(run), failures).catch(async (error: unknown) => {
    // What someone else has staged meanwhile must stay, and the first error matters more.
    const isOurs = unstage && (await stagedTree(run.repository).catch(() => "")) === run.tree;
    if (isOurs) await unstage().catch(() => {});
    throw error;
  });
  const warnings = warningsOf(run);
  const [commit, branch] = await Promise.all([
    git(root, ["rev-parse", "HEAD"]),
    git(root, ["branch", "--show-current"]),
  ]);
  return {
    ...(warnings.length > 0 && { warnings }),
    commit: commit.trim(),
    repository: run.repository.top,
    branch: branch.trim() || null,
    steps,
  };
}

function stepsOf(run: Run): Step[] {
  const skip = !run.config.bank.configured && 'sluice.config.json has no "memoryBank".';
  const approval = approvalSteps(run);
  const bankChecks = [
    archiveStep(run, "7 archive plans"),
    archiveCheckStep(run, "8 check archive"),
    validateStep(run, "9 timestamps", "timestamps"),
    validateStep(run, "10 roadmap sync", "roadmap_sync"),
  ];
  return [
    ...approval.first,
    ...gateSteps(run),
    noteStep(run, "5 memory bank"),
    roadmapStep(run, "6 roadmap update"),
    ...bankChecks.map((step) => ({ ...step, skip })),
    ...approval.last,
    commitStep(run, "commit"),
  ];
}

async function start(options: CommitOptions): Promise<{ run: Run; unstage?: () => Promise<void> }> {
  checkInput(options);
  const config = await readConfig(options.root);
  const repository = await openRepository(config.root);
  await checkMerged(repository);
  const unstage = options.all ? await stageTracked(repository) : undefined;
  try {
    await checkCommittable(repository, options);
    return { run: await startRun(options, config, repository), unstage };
  } catch (error) {
    await unstage?.();
    throw error;
  }
}
