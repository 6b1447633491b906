import { createFailureHandler, type FailureHandler } from "@mcp-sluice/failure";
import { ToolError } from "@mcp-sluice/internal/errors";
import { withTimeout } from "@mcp-sluice/reliability";
import { readConfig } from "../config.js";
import { realRoot } from "../files.js";
import { git, openRepository } from "../git/git.js";
import { commitOf, expectTree, stagedTree } from "../git/status.js";
import { withHeartbeat } from "../heartbeat.js";
import { excerpt } from "../process/output.js";
import { archiveCheckStep, archiveStep, noteStep, roadmapStep } from "./bank-steps.js";
import { localCaller, remoteCaller } from "./call.js";
import { checkStep, markdownStep, validateStep } from "./check-steps.js";
import { checkCommittable, commitStep } from "./commit-step.js";
import { commitInput } from "./input.js";
import { type Outcome, PROCEDURE, type Run, type Step } from "./step.js";
import type { CommitOptions, CommitResult, StepResult } from "./types.js";

/**
 * Checks what is staged, step by step, and commits it. Rejects with a `ToolError`: `CHECK_FAILED`
 * for a check that says no, `TOOL_FAILURE` for a broken step, which also halts the project.
 */
export async function runCommitProcedure(options: CommitOptions): Promise<CommitResult> {
  if (!options.root) throw new TypeError("runCommitProcedure needs a root: the project's folder.");
  const { signal, progress = () => {}, onStep } = options;
  const root = await realRoot(options.root);
  // The notice is in the error that the caller gets.
  const failures = createFailureHandler({ root, onFailure: "halt", notify: () => {} });
  const run = await failures.run({ tool: PROCEDURE, step: "start", signal }, () => start(options));

  const steps = stepsOf(run);
  const results: StepResult[] = [];
  for (const [index, step] of steps.entries()) {
    const outcome: Outcome = step.skip
      ? { status: "skipped", detail: step.skip }
      : await withHeartbeat(progress, index, steps.length, step.name, () =>
          runStep(run, step, failures),
        );
    const result = { step: step.name, ...outcome };
    results.push(result);
    onStep?.(result);
    if (outcome.status === "failed") throw checkFailed(step, outcome);
  }
  return { commit: (await git(root, ["rev-parse", "HEAD"])).trim(), steps: results };
}

function stepsOf(run: Run): Step[] {
  const skip = !run.config.bank.configured && 'sluice.config.json has no "memoryBank".';
  const bankChecks = [
    archiveStep(run, "7 archive plans"),
    archiveCheckStep(run, "8 check archive"),
    validateStep(run, "9 timestamps", "timestamps"),
    validateStep(run, "10 roadmap sync", "roadmap_sync"),
  ];
  return [
    checkStep(run, "0 fix errors", "fix_errors"),
    checkStep(run, "1 format", "format"),
    markdownStep(run, "1.5 markdown lint"),
    checkStep(run, "2 type check", "type_check"),
    checkStep(run, "3 quality", "quality"),
    checkStep(run, "4 tests", "tests"),
    noteStep(run, "5 memory bank"),
    roadmapStep(run, "6 roadmap update"),
    ...bankChecks.map((step) => ({ ...step, skip })),
    commitStep(run, "commit"),
  ];
}

async function start(options: CommitOptions): Promise<Run> {
  const [issue] = commitInput.safeParse(options).error?.issues ?? [];
  if (issue) {
    throw new ToolError("VALIDATION_ERROR", `${issue.path.join(".")}: ${issue.message}.`, {
      suggestion: "Correct it, and run the procedure again.",
    });
  }
  const config = await readConfig(options.root);
  const repository = await openRepository(config.root);
  await checkCommittable(repository);
  return {
    options,
    config,
    repository,
    call: options.callTool ? remoteCaller(options.callTool) : localCaller(config.root),
    head: await commitOf(repository, "HEAD"),
    tree: await stagedTree(repository),
  };
}

function runStep(run: Run, step: Step, failures: FailureHandler): Promise<Outcome> {
  const { name, tool, action, args, extraMs = 0 } = step;
  const { signal = new AbortController().signal } = run.options;
  const work = withTimeout(step.work, run.config.stepTimeoutMs + extraMs, tool);
  return failures.run({ tool, action, step: name, args, signal }, async () => {
    await expectTree(run.repository, run.tree);
    return work(signal);
  });
}

function checkFailed({ name, tool, args }: Step, { detail }: Outcome): ToolError {
  const shown = excerpt(detail, 1500);
  const rest =
    shown !== detail && args ? ` For all the output, call ${tool} ${JSON.stringify(args)}.` : "";
  return new ToolError(
    "CHECK_FAILED",
    `Step "${name}" failed, so nothing was committed.\n${shown}`,
    {
      suggestion: `Fix it, stage the fix, and run the procedure again.${rest}`,
    },
  );
}
