import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { createServer as withTools, type ServerOptions } from "./create-server.js";
import { announceSubmissions, denyOtherRole } from "./toolsets/review-connection.js";
import { DEFAULT_TOOLSETS } from "./toolsets.js";

/** The bundled server for one client that stays, not yet connected to a transport. */
export async function createServer(options: ServerOptions = {}): Promise<McpServer> {
  const server = await withTools(options);
  if ((options.toolsets ?? DEFAULT_TOOLSETS).some((name) => name === "review")) {
    await denyOtherRole(server, options.role);
    await announceSubmissions(server, options.role);
  }
  return server;
}
