import { retryAfterMs } from "@mcp-sluice/internal/errors";
import { sleep } from "./sleep.js";
import { ToolTimeoutError, timedOutWrite } from "./timeout.js";
import { isTransient, wasRefused } from "./transient.js";

export interface RetryOptions {
  /** Tries in all, the first included. Default: 3. */
  attempts?: number;
  /**
   * Running the work twice does no harm. Without this, only an error which shows that the work
   * never began is retried: a 429, a refused connection, a `ToolError` marked `retryable`.
   */
  idempotent?: boolean;
  /** The first wait, doubled each time, and drawn from its upper half. Default: 250 ms. */
  baseDelayMs?: number;
  /** The longest wait. A `Retry-After` beyond it ends the retries. Default: 30 s. */
  maxDelayMs?: number;
  signal?: AbortSignal;
  /** Replaces the built-in choice. A write that timed out is still never repeated. */
  shouldRetry?: (error: unknown) => boolean;
}

/**
 * Repeats safe work after a passing error. When it gives up, it throws the last error as is.
 *
 * @example
 * ```ts
 * import { retry } from "@mcp-sluice/reliability";
 *
 * const response = await retry(() => fetch("https://example.com"), { idempotent: true });
 * ```
 */
export async function retry<Result>(
  work: (attempt: number) => Result | PromiseLike<Result>,
  options: RetryOptions = {},
): Promise<Result> {
  const { attempts = 3, baseDelayMs = 250, maxDelayMs = 30_000, signal } = options;
  const shouldRetry = options.shouldRetry ?? (options.idempotent ? isTransient : isSafe);

  for (let attempt = 1; ; attempt++) {
    signal?.throwIfAborted();
    try {
      return await work(attempt);
    } catch (error) {
      const inDoubt = timedOutWrite(error) !== undefined;
      const asked = retryAfterMs(error) ?? 0;
      const spent = !(attempt < attempts) || asked > maxDelayMs;
      if (spent || inDoubt || !shouldRetry(error)) throw error;

      const backoff = Math.min(maxDelayMs, baseDelayMs * 2 ** (attempt - 1));
      // The jitter comes on top of Retry-After, or all who were told to wait would return at once.
      await sleep(Math.max(asked, backoff / 2) + (Math.random() * backoff) / 2, signal);
    }
  }
}

function isSafe(error: unknown): boolean {
  return wasRefused(error) || (error instanceof ToolTimeoutError && !error.outcomeUnknown);
}
