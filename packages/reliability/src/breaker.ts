import { ToolError } from "@mcp-sluice/internal/errors";
import type { CircuitBreakerPolicy } from "cockatiel";
import { isTransient } from "./transient.js";

export interface BreakerOptions {
  /** Failures in a row that open the circuit. Default: 5. */
  threshold?: number;
  /** How long it stays open before one call may try. Default: 30 s. */
  cooldownMs?: number;
  /** Which errors count. By default, all but the caller's own: a 4xx, a `ToolError`, an abort. */
  isFailure?: (error: unknown) => boolean;
}

export interface Breaker {
  /** Runs `work`, or rejects at once with `CIRCUIT_OPEN` while the service is left to recover. */
  run<Result>(work: () => Result | PromiseLike<Result>): Promise<Result>;
}

export function createBreaker(options: BreakerOptions = {}): Breaker {
  const { threshold = 5, cooldownMs = 30_000, isFailure = isTransient } = options;
  let policy: CircuitBreakerPolicy | undefined;

  return {
    async run(work) {
      const { circuitBreaker, ConsecutiveBreaker, handleWhen, isBrokenCircuitError } = await import(
        "cockatiel"
      );
      policy ??= circuitBreaker(handleWhen(isFailure), {
        halfOpenAfter: cooldownMs,
        breaker: new ConsecutiveBreaker(threshold),
      });
      try {
        return await policy.execute(() => work());
      } catch (error) {
        if (!isBrokenCircuitError(error)) throw error;
        throw new ToolError(
          "CIRCUIT_OPEN",
          "The service keeps failing, so nothing was sent to it.",
          {
            suggestion: `Try again in ${Math.ceil(cooldownMs / 1000)} s.`,
            retryable: true,
          },
        );
      }
    },
  };
}
