import { type Interceptor, intercept, type Link } from "@mcp-sluice/internal/mcp";
import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";

/**
 * Lets a layer see each message between the server and whichever transport it is connected to. The
 * layer that is added last stands nearest the client. A direction that it leaves out is passed on.
 */
export function addLayer(server: McpServer, create: (link: Link) => Partial<Interceptor>): void {
  const connect = server.connect.bind(server);
  server.connect = (transport) =>
    connect(
      intercept(transport, (link) => ({
        fromClient: (message, extra) => link.toServer(message, extra),
        fromServer: (message, sendOptions) => link.toClient(message, sendOptions),
        ...create(link),
      })),
    );
}

/** Sends a layer's own message, which nobody waits for. */
export function tellClient(link: Link, message: unknown): void {
  link.toClient(message).catch((error: Error) => link.onError(error));
}
