import type { Storage } from "@mcp-sluice/storage";
import type { StagedApproval } from "./types.js";

export type { StagedApproval };

/** Whether what is staged at `root` is exactly the change of a work item that a reviewer approved. */
export async function stagedApproval(storage: Storage, root: string): Promise<StagedApproval> {
  return (await import("./staged-approval.js")).checkStaged(storage, root);
}
