import { type Reply, type ReplyOptions, reply } from "@mcp-sluice/kit";
import { idOf } from "./db/ids.js";
import type { Item } from "./db/records.js";

export type Answer = Reply<object>;

export function success(data: object, options?: ReplyOptions): Answer {
  return reply({ success: true, ...data }, options);
}

/** The fields that every reply about a work item has. */
export function showItem(item: Item): { id: string; [field: string]: unknown } {
  const { projectId, type, phase, title, status, version, submittedBy } = item;
  return {
    id: idOf("work", item.id),
    projectId,
    type,
    phase,
    title,
    status,
    version,
    submittedBy,
    submittedAt: item.submittedAt,
    updatedAt: item.updatedAt,
    claimedBy: item.claimedBy ?? undefined,
    claimExpiresAt: item.claimExpiresAt ?? undefined,
  };
}

export function describeItem(item: Item): ReturnType<typeof showItem> {
  return { ...showItem(item), description: item.description ?? undefined, metadata: item.metadata };
}

export function nameItem({
  id,
  type,
  title,
  status,
}: Pick<Item, "id" | "type" | "title" | "status">): object {
  return { id: idOf("work", id), type, title, status };
}
