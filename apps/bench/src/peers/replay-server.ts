// A server whose one tool answers with a recorded result from the folder that it is given.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const [folder = "."] = process.argv.slice(2);
const server = new McpServer({ name: "replay", version: "0" });
server.registerTool("get", { inputSchema: { file: z.string() } }, ({ file }) =>
  JSON.parse(readFileSync(join(folder, file), "utf8")),
);
await server.connect(new StdioServerTransport());
