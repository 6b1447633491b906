// What a stage sees of a tool call. It never meets an id, a cancellation or a protocol revision.
import type { Fields } from "../json/fields.js";
import type { Tools } from "./catalog.js";
import type { Client } from "./client.js";
import type { OnQuestion } from "./questions.js";
import type { Finish, ToolReply } from "./tool-reply.js";

export interface ToolCall {
  name: string;
  /** As the client sent them, which need not be an object. */
  args: unknown;
  client: Client;
  /** The name that the server gives itself, once it has. */
  serverName: () => string | undefined;
  /** Who made the call, on a server that authenticates. */
  owner: string | undefined;
  /** The call came over HTTP. */
  remote: boolean;
  /** Aborting it cancels the call at the server. It aborts when the client cancels or goes away. */
  signal: AbortSignal;
  /** Set by a stage that wants to hear of each report of progress. The server is asked for them. */
  onProgress?: () => void;
  /** Set by a stage that wants to know for how long the server waits for a person. */
  onQuestion?: OnQuestion;
  /** The server's tools. They are listed first if that has not been done since they changed. */
  tools(): Promise<Tools>;
  /** The same, and also listed again if the listing's `ttlMs` has run out. */
  freshTools(): Promise<Tools>;
  /** The tools as they were last listed, for a call that must not wait for the server. */
  knownTools(): Tools;
}

export type Next = (call: ToolCall) => Promise<ToolReply>;

export interface ToolStage {
  /** Answers a call. To leave the call or the reply unchanged, pass on the same object. */
  call(call: ToolCall, next: Next): Promise<ToolReply>;
  /** Changes one page of tools/list. */
  list(page: Fields, context: { tools: Tools; client: Client }): Fields;
  /** Is applied to the outcome of a task whose call did not come through this transport. */
  finishUnknownTask?: Finish;
}
