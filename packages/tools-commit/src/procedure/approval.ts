import { ToolError } from "@mcp-sluice/internal/errors";
import { expectTree, stagedPaths } from "../git/status.js";
import { PROCEDURE, type Run, type Step } from "./step.js";

/**
 * Two steps, or none if no approval is required. The first refuses before the checks have cost any
 * time. The last asks again, since fixes may have been staged or the approval withdrawn meanwhile.
 */
export function approvalSteps(run: Run): { first: Step[]; last: Step[] } {
  if (!run.config.requireApproval) return { first: [], last: [] };
  const approvedTree = run.tree;
  const step = (name: string): Step => ({
    name,
    tool: PROCEDURE,
    action: "approval",
    async work() {
      const { stagedApproval } = run.options;
      if (!stagedApproval) throw cannotAsk();
      if ((await stagedPaths(run.repository)).length === 0) {
        return { status: "skipped", detail: "The commit changes no file." };
      }
      const approval = await stagedApproval(run.config.root);
      await expectTree(run.repository, run.tree);
      if (approval.approved) return { status: "passed", detail: `By ${approval.workItemId}.` };
      throw notApproved(approval.reason, run.tree !== approvedTree);
    },
  });
  return { first: [step("approval")], last: [step("approval still holds")] };
}

function cannotAsk(): ToolError {
  const message = '"commit.requireApproval" is set, but this program has no way to read reviews.';
  return new ToolError("CONFIG_ERROR", message, {
    suggestion: "Pass the stagedApproval option, or commit with `sluice commit`.",
  });
}

function notApproved(reason: string, wasChanged: boolean): ToolError {
  const cause = wasChanged ? "The steps changed what is staged after it was approved. " : "";
  return new ToolError("APPROVAL_REQUIRED", `${cause}${reason}`, {
    suggestion:
      'Nothing was committed. Submit what is staged for review, with gitDiff "staged", and commit once it is approved.',
  });
}
