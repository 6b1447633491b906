export { ToolError } from "@mcp-sluice/internal/errors";
export { type Breaker, type BreakerOptions, createBreaker } from "./breaker.js";
export { withFileLock } from "./file-lock.js";
export { createLimiter, type Limiter, type LimiterOptions } from "./limiter.js";
export { createRateLimit, type RateLimitOptions } from "./rate-limit.js";
export { type RetryOptions, retry } from "./retry.js";
export { type TimeoutOptions, ToolTimeoutError, withTimeout } from "./timeout.js";
export { type RefreshOptions, tokenRefreshMutex } from "./token-refresh.js";
