// Older prompts still call these names. A listing would cost tokens, so only a call hears of them.
import { ToolError } from "@mcp-sluice/internal/errors";
import type { Tool } from "@mcp-sluice/kit";
import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { beforeCalls } from "./layers/before-calls.js";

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
  beforeCalls(server, (called) => {
    const tool = retired.find(({ name }) => name === called);
    if (!tool) return undefined;
    return new ToolError("VALIDATION_ERROR", `${tool.name} was replaced by a filter.`, {
      suggestion: `Call ${tool.successor} with ${JSON.stringify(tool.args)}`,
    });
  });
}
