// The one table of requests that the server has been sent and has yet to answer.
import { randomUUID } from "node:crypto";
import { type Fields, fieldsOf } from "../json/fields.js";
import type { Link } from "./intercept.js";
import { cancellation, isResponse, metaOf } from "./messages.js";

const MAX_ABANDONED = 1000;
const OWN_TOKEN = "sluice-progress-";

export interface Response {
  message: Fields;
  /** What the server passed to its transport's `send`, which routes a reply on HTTP. */
  sendOptions?: unknown;
}

export interface ServerRequests {
  /** Resolves to the server's response. If the signal aborts first, the request is cancelled. */
  ask(
    request: Fields,
    extra: unknown,
    signal: AbortSignal,
    onProgress?: () => void,
  ): Promise<Response>;
  /** Stops waiting for a request, and says whether the server has it. */
  abandon(id: unknown): boolean;
  /** Takes any message of the server's, and says whether it is to be kept from the client. */
  take(response: Response): boolean;
}

export function trackServerRequests(link: Link): ServerRequests {
  const waiting = new Map<unknown, (response: Response) => void>();
  const watchers = new Map<unknown, () => void>();
  // Nobody wants these answers any more, so a late one must not reach the client.
  const abandoned = new Set<unknown>();

  function abandon(id: unknown): boolean {
    if (!waiting.delete(id)) return false;
    abandoned.add(id);
    if (abandoned.size > MAX_ABANDONED) abandoned.delete(abandoned.values().next().value);
    return true;
  }

  const ask = (request: Fields, extra: unknown, signal: AbortSignal): Promise<Response> =>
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
    });

  return {
    abandon,
    ask(request, extra, signal, onProgress) {
      if (!onProgress) return ask(request, extra, signal);
      // A server reports progress only when it is given a token, which few clients send.
      const _meta = { progressToken: OWN_TOKEN + randomUUID(), ...metaOf(request) };
      const watched = { ...request, params: { ...fieldsOf(request.params), _meta } };
      watchers.set(_meta.progressToken, onProgress);
      return ask(watched, extra, signal).finally(() => watchers.delete(_meta.progressToken));
    },
    take(response) {
      const { message } = response;
      if (message.method === "notifications/progress") {
        const { progressToken } = fieldsOf(message.params);
        watchers.get(progressToken)?.();
        return String(progressToken).startsWith(OWN_TOKEN);
      }
      if (!isResponse(message)) return false;
      const settle = waiting.get(message.id);
      waiting.delete(message.id);
      settle?.(response);
      return settle !== undefined || abandoned.delete(message.id);
    },
  };
}
