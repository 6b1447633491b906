// A server on SDK 1.x alone, with one tool that checks its argument and one that is broken.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "checks", version: "0" });
server.registerTool("strict", { inputSchema: { id: z.number() } }, () => ({ content: [] }));
server.registerTool("broken", {}, () => {
  throw new TypeError("x is undefined");
});
await server.connect(new StdioServerTransport());
