import { ToolError } from "@mcp-sluice/internal/errors";
import { decodeForDisplay } from "@mcp-sluice/internal/fs";
import { tryParse } from "@mcp-sluice/internal/json";
import { runGit } from "@mcp-sluice/internal/process";
import type { Config } from "../config.js";
import { at } from "../config-values.js";
import { ifRefused } from "../files.js";
import type { Repository } from "../git/git.js";
import { expectTree, stagedPaths } from "../git/status.js";
import { PROCEDURE, type Run, type Step } from "./step.js";

/**
 * The staged and the committed settings count too, as do those of the folders above. Otherwise an
 * edit of the file, or a subfolder as the root, would switch the approval off without one.
 */
export async function needsApproval(config: Config, { top, prefix }: Repository): Promise<boolean> {
  if (config.requireApproval) return true;
  const files = prefix
    .split("/")
    .map((_, depth, folders) => [...folders.slice(0, depth), "sluice.config.json"].join("/"));
  const names = files.flatMap((file) => [`HEAD:${file}`, `:0:${file}`]);
  const texts = await Promise.all(
    names.map((name) => runGit(top, ["cat-file", "blob", name]).then(decodeForDisplay, ifRefused)),
  );
  return texts.some((text = "") => at(tryParse(text), "commit", "requireApproval") === true);
}

/**
 * Two steps, or none if no approval is required. The first refuses before the checks have cost any
 * time. The last asks again, since fixes may have been staged or the approval withdrawn meanwhile.
 */
export function approvalSteps(run: Run): { first: Step[]; last: Step[] } {
  if (!run.needsApproval) return { first: [], last: [] };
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
