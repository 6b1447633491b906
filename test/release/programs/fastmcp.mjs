import { wrapServer } from "@mcp-sluice/proxy";
import { FastMCP } from "fastmcp";

const server = new FastMCP({ name: "fast", version: "1.0.0" });
server.addTool({
  name: "log",
  description: "A long log.",
  execute: async () => "a line\n".repeat(30_000),
});
await wrapServer(server).start({ transportType: "stdio" });
