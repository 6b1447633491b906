import { userInfo } from "node:os";
import { userDatabase } from "@mcp-sluice/internal/project";
import type { Storage } from "@mcp-sluice/storage";
import type { Desk } from "@mcp-sluice/tools-review/private";

export interface ActorFlag {
  actor?: string;
}

export function actorOf({ actor = userInfo().username }: ActorFlag): string {
  return actor;
}

export async function withStorage<Result>(
  work: (storage: Storage) => Promise<Result>,
): Promise<Result> {
  const { openStorage } = await import("@mcp-sluice/storage");
  const storage = openStorage(userDatabase());
  try {
    return await work(storage);
  } finally {
    await storage.close();
  }
}

export async function withDesk<Result>(
  flags: ActorFlag,
  work: (desk: Desk) => Promise<Result>,
): Promise<Result> {
  const { openDesk } = await import("@mcp-sluice/tools-review/private");
  return withStorage(async (storage) => work(await openDesk(storage, actorOf(flags))));
}
