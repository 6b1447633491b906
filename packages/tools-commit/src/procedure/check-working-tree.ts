import { createFailureHandler } from "@mcp-sluice/failure";
import { recordPass } from "../checks/passes.js";
import { verifyWorkingTree } from "../checks/run-checks.js";
import { CHECKS, type CheckName } from "../checks/settings.js";
import { type Config, readConfig } from "../config.js";
import { ifRefused } from "../files.js";
import { openRepository, type Repository } from "../git/git.js";
import { commitOf, holdsJustStaged, stagedTree } from "../git/status.js";
import { withHeartbeat } from "../heartbeat.js";
import { verifyMarkdown } from "../markdown/lint-files.js";
import {
  checksOutcome,
  findingsOutcome,
  MARKDOWN_IS_OFF,
  MARKDOWN_STEP,
  STEP_NAMES,
} from "./outcomes.js";
import type { Outcome } from "./step.js";
import type { CommitOptions, StepResult } from "./types.js";

type Options = Pick<CommitOptions, "root" | "signal" | "progress" | "onStep">;

/** Steps 0 to 4 on all of the working tree. It changes no file, and goes on after a failure. */
export async function checkWorkingTree(
  options: Options,
): Promise<{ steps: StepResult[]; warnings: string[] }> {
  const { signal = new AbortController().signal, progress = () => {}, onStep } = options;
  const config = await readConfig(options.root);
  const { root, onFailure } = config;
  const failures = createFailureHandler({ root, onFailure, notify: () => {} });
  const repository = await openRepository(root).catch(ifRefused);
  const tree = await treeOfWorkingFiles(repository);
  const warnings = new Set<string>();
  let hasRunCommands = false;

  async function commands(check: CheckName): Promise<Outcome> {
    const report = await verifyWorkingTree(check, config, signal);
    for (const warning of report.warnings) warnings.add(warning);
    hasRunCommands ||= report.status === "passed";
    return checksOutcome({ ...report, warnings: [] });
  }
  const work = [
    ...CHECKS.map((check) => ({ step: STEP_NAMES[check], run: () => commands(check) })),
    { step: MARKDOWN_STEP, run: () => markdown(config, signal) },
  ].sort((a, b) => Number.parseFloat(a.step) - Number.parseFloat(b.step));

  const steps: StepResult[] = [];
  for (const [index, { step, run }] of work.entries()) {
    const outcome = await withHeartbeat(progress, index, work.length, step, () =>
      failures.run({ tool: "sluice check", step, readOnly: true, signal }, run),
    );
    steps.push({ step, ...outcome });
    onStep?.({ step, ...outcome });
  }
  const hasPassed = hasRunCommands && steps.every(({ status }) => status !== "failed");
  if (repository && tree && hasPassed && tree === (await treeOfWorkingFiles(repository))) {
    await recordPass(
      repository,
      config,
      { tree, head: await commitOf(repository, "HEAD") },
      warnings,
    );
  }
  return { steps, warnings: [...warnings] };
}

async function markdown({ root, markdownLint }: Config, signal: AbortSignal): Promise<Outcome> {
  if (!markdownLint) return { status: "skipped", detail: MARKDOWN_IS_OFF };
  return findingsOutcome({ ...(await verifyMarkdown(root, signal)), fixed: [] });
}

/** The staged tree's id, if checking the working tree is the same as checking that. */
async function treeOfWorkingFiles(repository?: Repository): Promise<string | undefined> {
  return repository && (await holdsJustStaged(repository)) ? stagedTree(repository) : undefined;
}
