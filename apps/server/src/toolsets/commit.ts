import type { Tool } from "@mcp-sluice/kit";
import type { CommitPrompt } from "@mcp-sluice/tools-commit";
import { sharedStorage } from "../state.js";

export async function loadCommit({ root }: { root: string }): Promise<Tool[]> {
  const { commitTools } = await import("@mcp-sluice/tools-commit");
  return commitTools({
    root,
    stagedApproval: async (project) =>
      (await import("@mcp-sluice/tools-review")).stagedApproval(sharedStorage(), project),
  });
}

export async function loadCommitPrompts(): Promise<CommitPrompt[]> {
  return (await import("@mcp-sluice/tools-commit")).commitPrompts();
}
