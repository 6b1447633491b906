// The Notion server's own class, which its package ships as source.
import { wrapTransport } from "@mcp-sluice/proxy";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { initProxy } from "./node_modules/@notionhq/notion-mcp-server/src/init-server.ts";

void initProxy(
  "node_modules/@notionhq/notion-mcp-server/scripts/notion-openapi.json",
  process.env.API_URL,
).then((server) => server.connect(wrapTransport(new StdioServerTransport())));
