// serverless.ts
import { createSluice } from "@mcp-sluice/kit";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { notes } from "./notes.js";

const sluice = createSluice({ incidents: false });

export const handler = createMcpHandler(() => {
  const server = new McpServer({ name: "notes", version: "1.0.0" });
  sluice.register(server, [notes]);
  return server;
});

export default { fetch: (request: Request) => handler.fetch(request) };
