import type { Config } from "../config.js";
import type { Repository } from "../git/git.js";
import type { Tools } from "./tools.js";
import type { CommitOptions, StepResult } from "./types.js";

export type Outcome = Omit<StepResult, "step">;

/** What the steps of one procedure share. */
export interface Run {
  options: CommitOptions;
  config: Config;
  repository: Repository;
  tools: Tools;
  /** The commit that the new one will follow. */
  head: string | undefined;
  /** The id of what is staged. Only a step that fixes or writes files may move it on. */
  tree: string;
  needsApproval: boolean;
  /** How many projects the repository holds, each of which may have commands of its own. */
  projects: number;
  /** What has really looked at the change so far. */
  checked: Set<"commands" | "markdown">;
  warnings: Set<string>;
}

export interface Step {
  name: string;
  /** Who is broken, if the step breaks. */
  tool: string;
  action?: string;
  args?: Record<string, unknown>;
  /** Why the step does not run, if it does not. */
  skip?: string | false;
  /** Time that it gets on top of a step's own, for its commands. */
  extraMs?: number;
  work: (signal: AbortSignal) => Promise<Outcome>;
}

export const PROCEDURE = "run_commit_procedure";
