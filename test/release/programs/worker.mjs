// A server for workerd, which has no disk and cannot start a process.
import { createSluice, defineTool } from "@mcp-sluice/kit";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";

const sluice = createSluice({ incidents: false });
const rows = defineTool({
  name: "rows",
  description: "Many rows.",
  effect: "read",
  input: { type: "object", properties: { count: { type: "integer" } } },
  run: async ({ count }) => Array.from({ length: count }, (_, n) => ({ n, name: `Row ${n * 7}` })),
});
const handler = createMcpHandler(() => {
  const server = new McpServer({ name: "worker", version: "0" });
  sluice.register(server, [rows]);
  return server;
});

export default { fetch: (request) => handler.fetch(request) };
