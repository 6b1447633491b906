export { ToolError } from "@mcp-sluice/internal/errors";
export { type Breaker, createBreaker } from "./breaker.js";
export { withFileLock } from "./file-lock.js";
export { createLimiter, type Limiter, type LimiterOptions } from "./limiter.js";
export { createRateLimit } from "./rate-limit.js";
export { retry } from "./retry.js";
export { ToolTimeoutError, withTimeout } from "./timeout.js";
export { tokenRefreshMutex } from "./token-refresh.js";
