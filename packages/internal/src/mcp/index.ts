export {
  BOUNDED_META,
  type ListedTool,
  listAllPages,
  READ_TOOL_NAME,
  readListedTool,
  searchHint,
  type Tools,
  toolsOf,
} from "./catalog.js";
export {
  CAPABILITIES_META,
  CLIENT_ADDED_ARGUMENT,
  type Client,
  capabilitiesOf,
  clientNameIn,
  signalIn,
} from "./client.js";
export { type Auth, isAuth, isRemote, ownerOf } from "./caller.js";
export { readErrorResult } from "./error-result.js";
export { interceptConnections, type Link, type Transport } from "./intercept.js";
export { interceptTools, type ToolLayer, toolInterceptor } from "./intercept-tools.js";
export { assumedClientName, knownClient } from "./known-clients.js";
export {
  cancellation,
  cancelledId,
  errorFor,
  isRequest,
  isResponse,
  metaOf,
  RPC_ERROR,
  resultFor,
  revisionOf,
} from "./messages.js";
export {
  type FinalReply,
  noteText,
  relayFactsOf,
  type ToolReply,
  withRelayFacts,
} from "./tool-reply.js";
export type { Next, ToolCall, ToolStage } from "./tool-stage.js";
