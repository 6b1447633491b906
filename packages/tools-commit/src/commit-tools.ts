import { resolve } from "node:path";
import type { Tool } from "@mcp-sluice/kit";
import type { StagedApproval } from "./procedure/types.js";
import { executePreCommitChecks } from "./tools/execute-pre-commit-checks.js";
import { fixMarkdownLint } from "./tools/fix-markdown-lint.js";
import { getFailureStatus } from "./tools/get-failure-status.js";
import { haltingGuard } from "./tools/halting.js";
import { manageFile } from "./tools/manage-file.js";
import { runCommitProcedureTool } from "./tools/run-commit-procedure.js";
import { validate } from "./tools/validate.js";

export interface CommitToolsOptions {
  /** The project: the folder that holds `sluice.config.json`. */
  root: string;
  /** Asked before a commit if the settings have `commit.requireApproval`. */
  stagedApproval?: StagedApproval;
}

/**
 * The commit gate's tools for one project. Nothing is read until one is called.
 *
 * @example
 * ```ts
 * import { createSluice } from "@mcp-sluice/kit";
 * import { commitTools } from "@mcp-sluice/tools-commit";
 *
 * const root = process.cwd();
 * createSluice({ root }).register(server, commitTools({ root }));
 * ```
 */
export function commitTools(options: CommitToolsOptions): Tool[] {
  if (!options.root) throw new TypeError("commitTools needs a root: the project's folder.");
  const root = resolve(options.root);
  const guard = haltingGuard(root);
  return [
    executePreCommitChecks(root, guard),
    fixMarkdownLint(root, guard),
    manageFile(root, guard),
    validate(root, guard),
    runCommitProcedureTool(root, options.stagedApproval),
    getFailureStatus(root),
  ];
}
