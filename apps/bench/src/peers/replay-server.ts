// A server whose one tool answers with a recorded result from the folder that it is given.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const [folder = ".", announces] = process.argv.slice(2);
const server = new McpServer({ name: "replay", version: "0" });
server.registerTool("get", { inputSchema: { file: z.string() } }, ({ file }) => {
  const result = JSON.parse(readFileSync(join(folder, file), "utf8"));
  // This runs once the result is on its way, so it follows the result through the pipe.
  if (announces) {
    setImmediate(() => void server.server.notification({ method: "notifications/sent" }));
  }
  return result;
});
await server.connect(new StdioServerTransport());
