import type { Storage } from "@mcp-sluice/storage";
import type { StagedApproval } from "./types.js";

export type { StagedApproval };

/** Whether what is staged at `root` is exactly the change of an approved or merged work item. */
export async function stagedApproval(storage: Storage, root: string): Promise<StagedApproval> {
  return (await import("./staged-approval.js")).checkStaged(storage, root);
}
