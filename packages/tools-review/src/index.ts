export { type BackupCounts, exportReviews, importReviews } from "./backup/index.js";
export { type StagedApproval, stagedApproval } from "./git/index.js";
export { type ReviewToolsOptions, reviewTools } from "./review-tools.js";
export type { Role } from "./vocabulary.js";
