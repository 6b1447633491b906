// For the server, the CLI and the page in this repository. It promises nothing to users.
import type { Storage } from "@mcp-sluice/storage";
import type { Watch } from "./operations/submissions.js";
import type { Desk } from "./person/desk.js";
import type { PageOptions, Served } from "./person/page-server.js";

export { CATALOG } from "./catalog.js";
export type { FileDiff } from "./diffs/files.js";
export type { Followed, Place } from "./diffs/follow.js";
export type { Location } from "./diffs/location.js";
export type { News } from "./person/desk.js";
export type { Judgement } from "./person/judge.js";
export type { Message } from "./person/messages.js";
export type { Queue, QueueRow } from "./person/queue.js";
export type { ItemView, ShownSuggestion } from "./person/view.js";
export type { Desk };

export async function openDesk(storage: Storage, name: string): Promise<Desk> {
  return (await import("./person/desk.js")).deskOf(storage, name);
}

export async function servePage(desk: Desk, options: PageOptions): Promise<Served> {
  return (await import("./person/page-server.js")).servePage(desk, options);
}

export async function* submissions(storage: Storage, watch: Watch): AsyncGenerator<object> {
  yield* (await import("./operations/submissions.js")).submissions(storage, watch);
}
