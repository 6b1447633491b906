// This entry point is for Sluice's own CLI, and may change in any release.
export { checkApproval } from "./procedure/approval.js";
export { checkWorkingTree } from "./procedure/check-working-tree.js";
export { checkBeforeCommit } from "./procedure/pre-commit.js";
// The main entry has this too, but loads the tools with it.
export { runCommitProcedure } from "./procedure/run.js";
export { type Proposal, proposeSettings } from "./setup/propose.js";
export { saveSettings } from "./setup/save.js";
