// The desk as stateless HTTP, for clients of both protocol revisions.
import { type AuthInfo, createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { Hono } from "hono";
import { supportDesk } from "./tools.js";

/** `verify` stands for your identity provider, and gives undefined for a token that is not valid. */
export function createApp(
  apiUrl: string,
  verify: (token: string) => Promise<AuthInfo | undefined>,
): Hono {
  // One value serves every request, since it holds the limits and the stored results.
  const { sluice, tools } = supportDesk(apiUrl);
  const mcp = createMcpHandler(() => {
    const server = new McpServer({ name: "orders", version: "1.0.0" });
    sluice.register(server, tools);
    return server;
  });

  return new Hono().all("/mcp", async ({ req, text }) => {
    const [, token] = /^Bearer (\S+)$/i.exec(req.header("authorization") ?? "") ?? [];
    const authInfo = token && (await verify(token));
    if (!authInfo) return text("Send a valid bearer token.", 401, { "www-authenticate": "Bearer" });
    return mcp.fetch(req.raw, { authInfo });
  });
}
