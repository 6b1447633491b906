import PQueue from "p-queue";
import { boundedQueue, type Limiter, type QueueOptions } from "./limiter.js";

export interface RateLimitOptions extends QueueOptions {
  /** How many calls may start in any window of `intervalMs`. */
  limit: number;
  intervalMs: number;
}

/**
 * Spaces calls out over a sliding window, so that no burst straddles two fixed ones.
 *
 * @example
 * ```ts
 * import { createRateLimit } from "@mcp-sluice/reliability";
 *
 * const perMinute = createRateLimit({ limit: 60, intervalMs: 60_000 });
 * const response = await perMinute.run(() => fetch("https://example.com"));
 * ```
 */
export function createRateLimit({ limit, intervalMs, ...options }: RateLimitOptions): Limiter {
  const queue = new PQueue({ intervalCap: limit, interval: intervalMs, strict: true });
  // A call at the back of a one-minute quota must be allowed to see the next window.
  return boundedQueue(queue, { maxWaitMs: Math.max(60_000, intervalMs * 2), ...options });
}
