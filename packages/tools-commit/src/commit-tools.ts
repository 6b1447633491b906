import { resolve } from "node:path";
import type { Tool } from "@mcp-sluice/kit";
import type { StagedApproval } from "./procedure/types.js";
import { getFailureStatus } from "./tools/get-failure-status.js";
import { haltingGuard } from "./tools/halting.js";
import { runCommitProcedureTool } from "./tools/run-commit-procedure.js";
import { stepTools } from "./tools/step-tools.js";

export interface CommitToolsOptions {
  /** The project: the folder that holds `sluice.config.json`. */
  root: string;
  /** Asked before a commit if the settings have `commit.requireApproval`. */
  stagedApproval?: StagedApproval;
}

/** The commit gate's tools for one project. Nothing is read until one is called. */
export function commitTools(options: CommitToolsOptions): Tool[] {
  if (!options.root) throw new TypeError("commitTools needs a root: the project's folder.");
  const root = resolve(options.root);
  return [
    ...stepTools(root, haltingGuard(root)),
    runCommitProcedureTool(root, options.stagedApproval),
    getFailureStatus(root),
  ];
}
