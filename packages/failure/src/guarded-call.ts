// The order of a call, which the kit and the proxy share: halted?, limit, timeout, classify.
// This entry point is for Sluice's other packages alone, and may change in any release.
import type { Limiter } from "@mcp-sluice/reliability";
import { type Clock, withClock } from "@mcp-sluice/reliability/private";
import type { Call, FailureHandler } from "./handler-types.js";

export { logFailure } from "./log-failure.js";
export { incidentsElsewhere } from "./state/incidents.js";

interface Guards {
  failures: FailureHandler;
  limiter: Limiter | undefined;
  /** Default: 30 s. */
  timeoutMs: number | undefined;
}

/** Runs `work` with a context whose signal also aborts at the timeout. It rejects with a `ToolError`. */
export async function guardedCall<Context extends { signal: AbortSignal }, Result>(
  call: Call,
  context: Context,
  work: (context: Context, clock: Clock | undefined) => Result | PromiseLike<Result>,
  { failures, limiter, timeoutMs }: Guards,
): Promise<Result> {
  let clock: Clock | undefined;
  const onClock = (started: Clock): void => {
    clock = started;
  };
  const clocked = (given: Context): ReturnType<typeof work> => work(given, clock);
  const timed =
    timeoutMs === Infinity
      ? clocked
      : withClock(clocked, timeoutMs, call.tool, { readOnly: call.readOnly, onClock });
  // A failure is handled inside its slot, so that its halt is there before the next call starts.
  const run = (): Promise<Result> => failures.run(call, () => timed(context));
  if (!limiter) return run();
  // A call that a halt refuses should not have to wait for a turn first.
  if (!call.readOnly) await failures.check(call);
  return limiter.run(run, { signal: call.signal }).catch(async (error: unknown) => {
    throw await failures.handle(error, call);
  });
}

export function checkTimeout(timeoutMs: number | undefined): void {
  if (timeoutMs === undefined || timeoutMs > 0) return;
  throw new RangeError(`timeoutMs must be above 0, not ${timeoutMs}. Infinity means no timeout.`);
}
