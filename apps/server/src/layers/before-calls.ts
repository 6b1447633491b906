import type { ToolError } from "@mcp-sluice/internal/errors";
import { fieldsOf } from "@mcp-sluice/internal/json";
import { interceptConnections, isRequest, resultFor } from "@mcp-sluice/internal/mcp";
import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { tellClient } from "./tell-client.js";

/**
 * Gives `onCall` the name of each tool that is called. If it returns an error, that is the answer.
 * The SDK has no hook for a tool that it does not list, so the call is taken from the transport.
 */
export function beforeCalls(
  server: McpServer,
  onCall: (name: unknown) => ToolError | undefined,
): void {
  interceptConnections(server, (link) => ({
    fromClient(given, extra) {
      const message = fieldsOf(given);
      const isCall = isRequest(message) && message.method === "tools/call";
      const refusal = isCall && onCall(fieldsOf(message.params).name);
      if (refusal) tellClient(link, resultFor(message, refusal.toResult()));
      else link.toServer(given, extra);
    },
  }));
}
