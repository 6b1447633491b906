import type { Auth } from "@mcp-sluice/internal/mcp";
import { createLimiter, type Limiter, type LimiterOptions } from "@mcp-sluice/reliability";

const MAX_LIMITERS = 10_000;

/** Who is calling, alike on SDK 1.x and 2.x. */
export interface Caller {
  /** What the server's auth middleware found. There is none on stdio. */
  auth?: Auth;
  /** The name that the client gives itself, if it has. */
  clientName?: string;
}

/** A limiter for each owner, so that nobody waits behind another's calls. */
export function limitersByOwner(options: LimiterOptions): (owner: string | undefined) => Limiter {
  const shared = createLimiter(options);
  const limiters = new Map<string, Limiter>();
  return (owner) => {
    if (owner === undefined) return shared;
    const limiter = limiters.get(owner) ?? createLimiter(options);
    // A map keeps the order of insertion, so its first key is the one unused for longest.
    limiters.delete(owner);
    limiters.set(owner, limiter);
    if (limiters.size > MAX_LIMITERS) limiters.delete(limiters.keys().next().value ?? "");
    return limiter;
  };
}
