import type { RunContext } from "@mcp-sluice/kit";

/** Resolves to an MCP tool result. */
export type CallTool = (
  params: { name: string; arguments: Record<string, unknown> },
  options: { signal: AbortSignal },
) => Promise<unknown>;

/** Says whether a review has approved exactly what is staged in the project. */
export type StagedApproval = (
  root: string,
) => Promise<{ approved: true; workItemId: string } | { approved: false; reason: string }>;

export interface CommitOptions {
  /** The project: the folder that holds `sluice.config.json`. */
  root: string;
  /** Required, but with `amend`, which then keeps the last commit's message. */
  message?: string;
  /** Replaces the last commit. */
  amend?: boolean;
  /** Stages the changes to tracked files first, and unstages them if nothing is committed. */
  all?: boolean;
  /** Asked if the settings have `commit.requireApproval`. */
  stagedApproval?: StagedApproval;
  /** Step 5 adds it to the memory bank's `progress.md`. */
  note?: string;
  /** Step 6 adds this entry to the roadmap. */
  addEntry?: string;
  /** Step 6 ticks the roadmap's entry that has these words. */
  completeEntry?: string;
  /** Aborting is no failure: the procedure stops with `CANCELLED`. */
  signal?: AbortSignal;
  /** Called as each step starts, and every few seconds while it runs. */
  progress?: RunContext["progress"];
  /** Called as each step ends, one that fails its check included. */
  onStep?: (step: StepResult) => void;
  /** Sends the steps to a server that has these tools for the same root. Default: this process. */
  callTool?: CallTool;
}

export interface StepResult {
  /** Such as "2 type check". */
  step: string;
  status: "passed" | "failed" | "skipped";
  /** Why it was skipped, what it changed, or all that a failed check printed. */
  detail: string;
}

export interface CommitResult {
  /** What was not checked, and the like. That nothing was checked comes first. */
  warnings?: string[];
  /** The new commit's id. */
  commit: string;
  /** The top of the working tree in which it was made. */
  repository: string;
  /** Null on a detached HEAD. */
  branch: string | null;
  steps: StepResult[];
}
