import { wrapServer } from "@mcp-sluice/proxy";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { server } from "./app.js";

await wrapServer(server, { timeoutMs: 30_000 }).connect(new StdioServerTransport());
