import { type FailureHandler, ToolFailure } from "@mcp-sluice/failure";
import { ToolError } from "@mcp-sluice/internal/errors";
import { withTimeout } from "@mcp-sluice/reliability";
import { recordPass } from "../checks/passes.js";
import type { Config } from "../config.js";
import { countProjects } from "../detect/detect.js";
import type { Repository } from "../git/git.js";
import { commitOf, entriesOf, expectTree, stagedTree } from "../git/status.js";
import { withHeartbeat } from "../heartbeat.js";
import { stagedConfig } from "../staged-config.js";
import { needsApproval } from "./approval.js";
import type { Outcome, Run, Step } from "./step.js";
import { localTools } from "./tools.js";
import type { CommitOptions, StepResult } from "./types.js";

export async function startRun(
  options: CommitOptions,
  working: Config,
  repository: Repository,
): Promise<Run> {
  const [config, head, isApprovalNeeded] = await Promise.all([
    stagedConfig(working, repository),
    commitOf(repository, "HEAD"),
    needsApproval(repository, [repository.prefix]),
  ]);
  const tree = await stagedTree(repository);
  return {
    options,
    config,
    repository,
    tools: options.callTool
      ? (await import("./remote-tools.js")).remoteTools(options.callTool)
      : localTools(config, repository),
    head,
    tree,
    needsApproval: isApprovalNeeded,
    projects: countProjects((await entriesOf(repository, tree)).map(({ path }) => path)),
    checked: new Set(),
    warnings: new Set(config.remark ? [config.remark] : []),
  };
}

/** Stops at the first step that fails. */
export async function runSteps(
  run: Run,
  steps: Step[],
  failures: FailureHandler,
): Promise<StepResult[]> {
  const { progress = () => {}, onStep } = run.options;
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
    if (outcome.status === "failed") throw checkFailed(result, run.config);
  }
  return results;
}

/** What a person should know of a run that passed, the gravest first. */
export function warningsOf({ checked, config, warnings }: Run): string[] {
  if (checked.has("commands")) return [...warnings];
  const what = checked.has("markdown") ? "Only Markdown was checked" : "Nothing was checked";
  const isSetUp = Object.values(config.checks).some(({ listed }) => listed.length > 0);
  const advice = isSetUp ? "" : " `sluice init` shows which checks are detected.";
  return [`${what}: no command ran for this change.${advice}`, ...warnings];
}

/** Lets the pre-commit hook skip the commands. A run in which none ran is no pass. */
export async function rememberPass(run: Run): Promise<void> {
  if (run.checked.has("commands")) await recordPass(run.repository, run.config, run, run.warnings);
}

function runStep(run: Run, step: Step, failures: FailureHandler): Promise<Outcome> {
  const { name, tool, action, args, extraMs = 0 } = step;
  const { signal = new AbortController().signal } = run.options;
  const work = withTimeout(step.work, run.config.stepTimeoutMs + extraMs, tool);
  return failures.run({ tool, action, step: name, args, signal }, async () => {
    await expectTree(run.repository, run.tree);
    return work(signal).catch((error: unknown) => {
      // The person may have repaired the command already, and not staged that.
      const { remark } = run.config;
      if (!remark || !(error instanceof ToolFailure)) throw error;
      throw new ToolFailure(error.kind, `${error.message}\n${remark}`);
    });
  });
}

/** It holds all of the output. A server bounds it, and keeps the rest for `read_result`. */
function checkFailed({ step, detail }: StepResult, { remark }: Config): ToolError {
  const summary = [`Step "${step}" failed, so nothing was committed.`, remark].filter(Boolean);
  const message = `${summary.join(" ")}\n${detail}`;
  return new ToolError("CHECK_FAILED", message, {
    suggestion: "Fix it, stage the fix, and run the procedure again.",
  });
}
