import type { ToolError } from "@mcp-sluice/internal/errors";
import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";

/**
 * Gives `onCall` the name of each tool that is called. If it returns an error, that is the answer.
 * The SDK has no hook for a tool that it does not list, so the call is taken from the transport.
 */
export function beforeCalls(
  server: McpServer,
  onCall: (name: unknown) => ToolError | undefined,
): void {
  const connect = server.connect.bind(server);
  server.connect = (transport) => {
    const start = transport.start.bind(transport);
    // The SDK sets its handler just before it starts a transport, and no message comes sooner.
    transport.start = () => {
      const deliver = transport.onmessage;
      transport.onmessage = (message, extra) => {
        const isCall = "id" in message && "method" in message && message.method === "tools/call";
        const refusal = isCall && onCall(message.params?.name);
        if (!refusal) return deliver?.(message, extra);
        transport
          .send({ jsonrpc: "2.0", id: message.id, result: refusal.toResult() })
          .catch((error: Error) => transport.onerror?.(error));
      };
      return start();
    };
    return connect(transport);
  };
}
