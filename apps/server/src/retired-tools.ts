// Older prompts still call these names. A listing would cost tokens, so only a call hears of them.
import { ToolError } from "@mcp-sluice/internal/errors";
import type { Tool } from "@mcp-sluice/kit";
import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";

const RETIRED = [
  {
    name: "analyze_errors",
    successor: "query_tools",
    args: {
      status: "error",
      jq_filter: "group_by(.ErrorSignature) | map({error: .[0].ErrorSignature, count: length})",
    },
  },
  {
    name: "aggregate_stats",
    successor: "query_tools",
    args: {
      jq_filter:
        'group_by(.ToolName) | map({tool: .[0].ToolName, count: length, errors: map(select(.Status == "error")) | length})',
    },
  },
];

/** Answers a call to a retired tool with the call that replaces it, if the server has that tool. */
export function answerForRetired(server: McpServer, tools: Tool[]): void {
  const retired = RETIRED.filter(({ successor }) => tools.some(({ name }) => name === successor));
  if (retired.length === 0) return;
  const connect = server.connect.bind(server);

  // The SDK has no hook for a tool that it does not list, so the call is taken before it gets there.
  server.connect = async (transport) => {
    await connect(transport);
    const pass = transport.onmessage;
    transport.onmessage = (message, extra) => {
      const isCall = "id" in message && "method" in message && message.method === "tools/call";
      const tool = isCall && retired.find(({ name }) => name === message.params?.name);
      if (!tool) return pass?.(message, extra);
      const error = new ToolError("VALIDATION_ERROR", `${tool.name} was replaced by a filter.`, {
        suggestion: `Call ${tool.successor} with ${JSON.stringify(tool.args)}`,
      });
      transport
        .send({ jsonrpc: "2.0", id: message.id, result: error.toResult() })
        .catch((failure: Error) => transport.onerror?.(failure));
    };
  };
}
