import { isRecord } from "@mcp-sluice/internal/json";
import { signalIn } from "@mcp-sluice/internal/mcp";
import { type Clock, createClock } from "./clock.js";
import { followingSignal, withSignal } from "./following-signal.js";

const BRAND = Symbol.for("mcp-sluice.ToolTimeoutError");
const DEFAULT_TIMEOUT_MS = 30_000;

export interface TimeoutOptions {
  /** The handler changes nothing, so a timeout leaves no doubt. Default: false. */
  readOnly?: boolean;
}

export class ToolTimeoutError extends Error {
  override name = "ToolTimeoutError";
  readonly toolName: string;
  readonly timeoutMs: number;
  /** The work may have changed something, or may yet. Such a call must not be repeated blindly. */
  readonly outcomeUnknown: boolean;
  /** Resolves when the abandoned work really ends. */
  readonly settled: Promise<unknown>;

  constructor(
    toolName: string,
    timeoutMs: number,
    { readOnly = false, work }: TimeoutOptions & { work?: Promise<unknown> } = {},
  ) {
    const doubt = readOnly ? "" : "; outcome unknown: the change may have been made";
    super(`Tool ${toolName} timed out after ${timeoutMs}ms${doubt}`);
    this.toolName = toolName;
    this.timeoutMs = timeoutMs;
    this.outcomeUnknown = !readOnly;
    this.settled = Promise.allSettled([work]);
    Object.defineProperty(this, BRAND, { value: true });
  }

  static override [Symbol.hasInstance](value: unknown): boolean {
    if (this !== ToolTimeoutError) return Function.prototype[Symbol.hasInstance].call(this, value);
    return typeof value === "object" && value !== null && BRAND in value;
  }
}

/**
 * Gives a handler a deadline. The signal in its last argument (`{ signal }`, the context of SDK
 * 1.x or 2.x, or a bare `AbortSignal`) is replaced by one that also aborts at the deadline.
 *
 * @example
 * ```ts
 * import { withTimeout } from "@mcp-sluice/reliability";
 *
 * const get = (url: string, signal: AbortSignal) => fetch(url, { signal });
 * const getInTime = withTimeout(get, 5000, "get", { readOnly: true });
 * await getInTime("https://example.com", new AbortController().signal);
 * ```
 */
export function withTimeout<Args extends unknown[], Result>(
  handler: (...args: Args) => Result | PromiseLike<Result>,
  ms: number = DEFAULT_TIMEOUT_MS,
  toolName: string = handler.name || "handler",
  options: TimeoutOptions = {},
): (...args: Args) => Promise<Result> {
  return withClock(handler, ms, toolName, options);
}

/** The same, where `onClock` gets each call's clock before the handler runs, to reset or pause it. */
export function withClock<Args extends unknown[], Result>(
  handler: (...args: Args) => Result | PromiseLike<Result>,
  ms: number | undefined = DEFAULT_TIMEOUT_MS,
  toolName: string,
  options: TimeoutOptions & { onClock?: (clock: Clock) => void },
): (...args: Args) => Promise<Result> {
  if (!(ms > 0)) throw new RangeError(`The timeout of ${toolName} must be above 0 ms, not ${ms}.`);

  return async (...args) => {
    const outer = signalIn(args.at(-1));
    outer?.throwIfAborted();
    const inner = followingSignal(outer);
    const passed: unknown[] = [...args];
    if (outer) passed.push(withSignal(passed.pop(), inner));

    const clock = createClock(ms);
    options.onClock?.(clock);
    try {
      return await new Promise<Result>((resolve, reject) => {
        // These are the caller's arguments, with only the signal exchanged.
        const outcome = handler(...(passed as Args));
        const work = Promise.resolve(outcome);
        work.then(resolve, reject);
        // Work that is already done needs no timer.
        if (!isRecord(outcome) || typeof outcome.then !== "function") return;
        clock.start(() => {
          const error = new ToolTimeoutError(toolName, ms, { ...options, work });
          reject(error);
          inner.abort(error);
        });
      });
    } finally {
      clock.stop();
      inner.release();
    }
  };
}

/** The timeout of a write that may still be running, whether it is the error or its cause. */
export function timedOutWrite(error: unknown): ToolTimeoutError | undefined {
  const timeouts = [error, isRecord(error) && error.cause].filter(
    (candidate) => candidate instanceof ToolTimeoutError,
  );
  return timeouts.find((timeout) => timeout.outcomeUnknown);
}
