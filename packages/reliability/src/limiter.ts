import { ToolError } from "@mcp-sluice/internal/errors";
import PQueue from "p-queue";
import { MAX_TIMER_MS } from "./clock.js";
import { timedOutWrite } from "./timeout.js";

export interface QueueOptions {
  /** How many calls may wait. Later ones are refused with `BUSY`. Default: 1,000. */
  maxQueue?: number;
  /** How long a call may wait before it is refused with `BUSY`. Default: 60 s. */
  maxWaitMs?: number;
}

export interface LimiterOptions extends QueueOptions {
  /** How many calls may run at once. Default: 10. */
  concurrency?: number;
}

export interface Limiter {
  /** Runs `work` in its turn. The signal ends the wait; work that has started keeps its place. */
  run<Result>(
    work: () => Result | PromiseLike<Result>,
    options?: { signal?: AbortSignal },
  ): Promise<Result>;
}

/**
 * Bounds how many calls run at once. A write that timed out holds its slot until it ends.
 *
 * @example
 * ```ts
 * import { createLimiter } from "@mcp-sluice/reliability";
 *
 * const limiter = createLimiter({ concurrency: 2 });
 * await Promise.all([1, 2, 3].map((n) => limiter.run(async () => n * 2))); // => [2, 4, 6]
 * ```
 */
export function createLimiter({ concurrency = 10, ...options }: LimiterOptions = {}): Limiter {
  return boundedQueue(new PQueue({ concurrency }), options, true);
}

export function boundedQueue(
  queue: PQueue,
  options: QueueOptions,
  startsWhenFree = false,
): Limiter {
  const { maxQueue = 1000, maxWaitMs = 60_000 } = options;

  return {
    run: (work, { signal } = {}) =>
      new Promise((resolve, reject) => {
        signal?.throwIfAborted();
        const perform = async (): Promise<void> => {
          try {
            resolve(await work());
          } catch (error) {
            reject(error);
            await timedOutWrite(error)?.settled;
          }
        };
        // Most calls do not wait, and setting up a wait costs more than a small call.
        if (startsWhenFree && queue.size === 0 && queue.pending < queue.concurrency) {
          void queue.add(perform);
          return;
        }

        // p-queue frees a slot when a task's signal aborts, so this one aborts only while waiting.
        const waiting = new AbortController();
        const giveUp = (): void => waiting.abort(signal?.reason);
        let timer: NodeJS.Timeout | undefined;
        let started = false;
        const stopWaiting = (): void => {
          clearTimeout(timer);
          signal?.removeEventListener("abort", giveUp);
        };

        const task = (): Promise<void> => {
          started = true;
          stopWaiting();
          return perform();
        };
        queue.add(task, { signal: waiting.signal }).catch((error: unknown) => {
          stopWaiting();
          reject(error);
        });
        if (started) return;

        if (queue.size > maxQueue) {
          waiting.abort(busy(`The queue is full at its limit of ${maxQueue} waiting calls.`));
          return;
        }
        signal?.addEventListener("abort", giveUp, { once: true });
        const expire = (): void => waiting.abort(busy(`The call got no turn in ${maxWaitMs} ms.`));
        timer = setTimeout(expire, Math.min(maxWaitMs, MAX_TIMER_MS));
      }),
  };
}

function busy(reason: string): ToolError {
  return new ToolError("BUSY", `${reason} Nothing was run.`, {
    suggestion: "Wait for earlier calls to finish, then call again.",
    retryable: true,
  });
}
