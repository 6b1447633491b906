import { createFailureHandler } from "@mcp-sluice/failure";
import { recentPass } from "../checks/passes.js";
import { readConfig } from "../config.js";
import { openRepository } from "../git/git.js";
import { inProject, stagedPaths } from "../git/status.js";
import { approvalSteps } from "./approval.js";
import { gateSteps, markdownStep } from "./check-steps.js";
import { refuseIfUndone } from "./commit-step.js";
import { rememberPass, runSteps, startRun, warningsOf } from "./run-steps.js";
import type { CommitOptions } from "./types.js";

/** Steps 0 to 4 and the approval, for a commit that git itself is making. Resolves to warnings. */
export async function checkBeforeCommit(options: CommitOptions): Promise<string[]> {
  const config = await readConfig(options.root);
  const { root, onFailure } = config;
  const repository = await openRepository(root);
  if (inProject(repository, await stagedPaths(repository)).length === 0) return [];

  const failures = createFailureHandler({ root, onFailure, notify: () => {} });
  const run = await startRun(options, config, repository);
  const approval = approvalSteps(run);
  await runSteps(run, approval.first, failures);
  const { tree } = run;
  // A pass is that of the commands alone.
  const pass = await recentPass(repository, run.config, run);
  if (pass) await runSteps(run, [markdownStep(run)], failures);
  if (pass && run.tree === tree) return pass.warnings;

  await runSteps(run, [...gateSteps(run), ...approval.last], failures);
  if (run.tree !== tree) {
    await refuseIfUndone(run, "For an amended or empty commit, run git commit again.");
  }
  await rememberPass(run);
  return warningsOf(run);
}
