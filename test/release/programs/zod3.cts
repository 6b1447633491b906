import { createSluice, defineTool } from "@mcp-sluice/kit";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const double = defineTool({
  name: "double",
  description: "Double a number.",
  effect: "read",
  input: z.object({ n: z.number().describe("Any number") }),
  run: ({ n }) => n * 2,
});

const server = new McpServer({ name: "old", version: "0" });
createSluice().register(server, [double]);
void server.connect(new StdioServerTransport());
