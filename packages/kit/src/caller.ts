import type { Auth } from "@mcp-sluice/internal/mcp";
import { createLimiter, type Limiter, type LimiterOptions } from "@mcp-sluice/reliability";
import { LRUCache } from "lru-cache";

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
  // Unlike `max`, a size does not take the room for all entries at once.
  const limiters = new LRUCache<string, Limiter>({
    maxSize: MAX_LIMITERS,
    sizeCalculation: () => 1,
  });
  return (owner) => {
    if (owner === undefined) return shared;
    const limiter = limiters.get(owner) ?? createLimiter(options);
    limiters.set(owner, limiter);
    return limiter;
  };
}
