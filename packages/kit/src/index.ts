export { httpError, ToolFailure } from "@mcp-sluice/failure";
export type { DeferredFields } from "@mcp-sluice/output";
export { ToolError } from "@mcp-sluice/schemas";
export { type Action, action, type DefineAction, type StandIn } from "./action.js";
export type { CallEvent } from "./call-event.js";
export type { Caller } from "./caller.js";
export {
  createSluice,
  type TypedSluice,
  type SluiceOptions,
} from "./create-sluice.js";
export { type ActionTool, type DefineTool, defineTool, type SingleTool } from "./define-tool.js";
export type { ToolHandle, ToolHost } from "./host.js";
export type { Middleware } from "./middleware.js";
export { type Attachment, type Reply, type ReplyOptions, reply } from "./reply.js";
export type { Effect, Tool, RunContext, ToolSettings } from "./tool.js";
