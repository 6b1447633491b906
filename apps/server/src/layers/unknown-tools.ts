import { fieldsOf } from "@mcp-sluice/internal/json";
import { errorFor, interceptConnections, isRequest, RPC_ERROR } from "@mcp-sluice/internal/mcp";
import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { tellClient } from "./tell-client.js";

/** The protocol asks for an error of its own here, where SDK 1.x gives an error result. */
export function refuseUnknownTools(server: McpServer): void {
  interceptConnections(server, (link) => ({
    fromClient(given, extra) {
      const message = fieldsOf(given);
      const name = String(fieldsOf(message.params).name);
      // The SDK offers no list of its tools, and a user of `createServer` may register more.
      const isKnown = Object.hasOwn(fieldsOf(fieldsOf(server)._registeredTools), name);
      if (isKnown || !isRequest(message) || message.method !== "tools/call") {
        return link.toServer(given, extra);
      }
      tellClient(link, errorFor(message.id, RPC_ERROR.invalidParams, `Unknown tool: ${name}`));
    },
  }));
}
