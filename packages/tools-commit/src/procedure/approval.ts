import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { ToolError } from "@mcp-sluice/internal/errors";
import { decodeForDisplay } from "@mcp-sluice/internal/fs";
import { tryParse } from "@mcp-sluice/internal/json";
import { runGit } from "@mcp-sluice/internal/process";
import { at } from "../config-values.js";
import { git, openRepository, type Repository } from "../git/git.js";
import { expectTree, stagedPaths } from "../git/status.js";
import { PROCEDURE, type Run, type Step } from "./step.js";
import type { StagedApproval } from "./types.js";

/**
 * Whether the settings in any folder that leads to one of these paths ask for approval. The working,
 * the staged and the committed ones all count. Otherwise an edit of the file, or a subfolder as the
 * root, would switch the approval off without one.
 */
export async function needsApproval({ top }: Repository, paths: string[]): Promise<boolean> {
  const files = [...new Set(paths.flatMap(settingsAbove))];
  const input = files.map((file) => `HEAD:${file}\n:0:${file}\n`).join("");
  const listing = await git(top, ["cat-file", "--batch-check"], { input });
  const ids = new Set(listing.match(/^\w+(?= blob \d+$)/gm));
  const contents = await Promise.all([
    ...[...ids].map((id) => runGit(top, ["cat-file", "blob", id])),
    ...files.map((file) => readFile(join(top, file)).catch(() => Buffer.of())),
  ]);
  return contents.some(
    (bytes) => at(tryParse(decodeForDisplay(bytes)), "commit", "requireApproval") === true,
  );
}

function settingsAbove(path: string): string[] {
  return path
    .split("/")
    .map((_, depth, folders) => [...folders.slice(0, depth), "sluice.config.json"].join("/"));
}

/** The approval alone, for a commit that git makes from other commits, as in a merge. */
export async function checkApproval(folder: string, stagedApproval: StagedApproval): Promise<void> {
  const repository = await openRepository(folder);
  if (!(await needsApproval(repository, await stagedPaths(repository)))) return;
  const approval = await stagedApproval(repository.top);
  if (!approval.approved) throw notApproved(approval.reason, false);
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
