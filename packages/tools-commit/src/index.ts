export { type CommitToolsOptions, commitTools } from "./commit-tools.js";
export { runCommitProcedure } from "./procedure/run.js";
export type {
  CallTool,
  CommitOptions,
  CommitResult,
  StagedApproval,
  StepResult,
} from "./procedure/types.js";
export { type CommitPrompt, commitPrompts } from "./prompts.js";
