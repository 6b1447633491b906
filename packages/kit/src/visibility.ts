// Keeps tools out of the listing of a caller for whom they are not enabled. The SDK's listing is the
// same for everybody, so it is changed on its way out.
import { type Fields, fieldsOf } from "@mcp-sluice/internal/json";
import {
  cancelledId,
  interceptConnections,
  isResponse,
  metaOf,
  toolsOf,
} from "@mcp-sluice/internal/mcp";
import type { Caller } from "./caller.js";
import { callerOf } from "./exchange.js";

/** `hiddenFrom` gives the names of the tools that a caller must not see. */
export function hideTools(
  server: Fields,
  hiddenFrom: (caller: Caller) => Promise<Set<unknown>>,
): void {
  if (server.transport) {
    throw new TypeError("Register a tool that has `enabled` before the server is connected.");
  }
  interceptConnections(server, (link) => {
    const listing = new Map<unknown, Caller>();
    return {
      fromClient(given, extra) {
        const message = fieldsOf(given);
        if (message.method === "tools/list") {
          listing.set(message.id, callerOf(fieldsOf(extra).authInfo, metaOf(message), server));
        }
        listing.delete(cancelledId(message));
        link.toServer(given, extra);
      },
      async fromServer(given, sendOptions) {
        const message = fieldsOf(given);
        const caller = isResponse(message) && listing.get(message.id);
        if (caller) listing.delete(message.id);
        if (!caller || !message.result) return link.toClient(given, sendOptions);
        const hidden = await hiddenFrom(caller);
        const result = fieldsOf(message.result);
        const tools = toolsOf(result).filter(({ name }) => !hidden.has(name));
        // This list is one caller's, so no shared cache may hand it to another.
        const scope = "cacheScope" in result && { cacheScope: "private" };
        return link.toClient({ ...message, result: { ...result, ...scope, tools } }, sendOptions);
      },
    };
  });
}
