import { wrapServer } from "@mcp-sluice/proxy";
import { FastMCP } from "fastmcp";

const server = new FastMCP({ name: "fast", version: "1.0.0", authenticate: async () => ({}) });
server.addTool({
  name: "log",
  description: "A long log.",
  execute: async () => "a line\n".repeat(30_000),
});
const httpStream = { host: "127.0.0.1", port: Number(process.argv[2]), stateless: true };
await wrapServer(server).start({ transportType: "httpStream", httpStream });
process.send("listening");
