import type { Tool, RunContext } from "@mcp-sluice/kit";
import type { ReviewToolsOptions } from "@mcp-sluice/tools-review";
import { sharedStorage } from "../state.js";

export interface ReviewSettings extends Pick<ReviewToolsOptions, "role"> {
  /** Who submits and reviews. Default: the client's name, then the role if there is one. */
  actor?: ReviewToolsOptions["actor"];
  /** Whether `gitDiff` may read the repository at the root. Default: yes, but not over HTTP. */
  allowGitDiff?: boolean;
  /** Stands in for the name of a client that gives none. */
  unnamedClient: string;
}

export async function loadReview(settings: ReviewSettings & { root: string }): Promise<Tool[]> {
  const { actor, role, allowGitDiff = true, unnamedClient } = settings;
  const { reviewTools } = await import("@mcp-sluice/tools-review");
  const afterClient = ({ clientName }: RunContext): string =>
    [clientName?.trim() || unnamedClient, role].filter(Boolean).join("-");
  const root = allowGitDiff ? settings.root : undefined;
  return reviewTools({ storage: sharedStorage(), actor: actor ?? afterClient, role, root });
}
