// The one table of requests that the server has been sent and has yet to answer.
import type { Fields } from "../json/fields.js";
import type { Link } from "./intercept.js";
import { cancellation } from "./messages.js";

const MAX_ABANDONED = 1000;

export interface Response {
  message: Fields;
  /** What the server passed to its transport's `send`, which routes a reply on HTTP. */
  sendOptions?: unknown;
}

export interface ServerRequests {
  /** Resolves to the server's response. If the signal aborts first, the request is cancelled. */
  ask(request: Fields, extra: unknown, signal: AbortSignal): Promise<Response>;
  /** Stops waiting for a request, and says whether the server has it. */
  abandon(id: unknown): boolean;
  /** Takes a response, and says whether it was to one of these requests. */
  take(response: Response): boolean;
}

export function trackServerRequests(link: Link): ServerRequests {
  const waiting = new Map<unknown, (response: Response) => void>();
  // Nobody wants these answers any more, so a late one must not reach the client.
  const abandoned = new Set<unknown>();

  function abandon(id: unknown): boolean {
    if (!waiting.delete(id)) return false;
    abandoned.add(id);
    if (abandoned.size > MAX_ABANDONED) abandoned.delete(abandoned.values().next().value);
    return true;
  }

  return {
    abandon,
    ask: (request, extra, signal) =>
      new Promise((resolve, reject) => {
        signal.throwIfAborted();
        const giveUp = (): void => {
          if (abandon(request.id)) link.toServer(cancellation(request.id, "Timed out"), extra);
          reject(signal.reason);
        };
        signal.addEventListener("abort", giveUp, { once: true });
        abandoned.delete(request.id);
        waiting.set(request.id, (response) => {
          signal.removeEventListener("abort", giveUp);
          resolve(response);
        });
        link.toServer(request, extra);
      }),
    take(response) {
      const { id } = response.message;
      const settle = waiting.get(id);
      waiting.delete(id);
      settle?.(response);
      return settle !== undefined || abandoned.delete(id);
    },
  };
}
