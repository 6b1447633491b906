import {
  errorCode,
  holders,
  httpStatus,
  NEVER_CONNECTED,
  ToolError,
} from "@mcp-sluice/internal/errors";

/** The work was turned away before it began, so even a write can be sent again. */
export function wasRefused(error: unknown): boolean {
  if (error instanceof ToolError) return error.retryable;
  if (httpStatus(error) === 429) return true;
  return holders(error).some((holder) => NEVER_CONNECTED.has(errorCode(holder)));
}

/** The error may lie with the service or the network, and not with the request. */
export function isTransient(error: unknown): boolean {
  if (error instanceof ToolError) return error.retryable;
  if (error instanceof Error && error.name === "AbortError") return false;
  const status = httpStatus(error);
  return status === undefined || status === 408 || status === 429 || status >= 500;
}
