export { ToolError } from "@mcp-sluice/internal/errors";
export { type Classification, classify } from "./classify.js";
export { createFailureHandler } from "./handler.js";
export type {
  Call,
  FailureHandler,
  FailureOptions,
  FailureStatus,
  Incident,
} from "./handler-types.js";
export { httpError } from "./http-error.js";
export type { FailureKind } from "./kinds.js";
export { ToolFailure } from "./tool-failure.js";
