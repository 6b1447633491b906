import { searchHint } from "@mcp-sluice/internal/mcp";
import type { Tool, ToolSettings } from "@mcp-sluice/kit";
import { z } from "zod";
import { choice, historyTool, limitParam, type Open } from "./shared.js";

const WHERE =
  "SQL condition on tool, status, error, output, file, command, timestamp, duration_ms, input.<key>";

/** The tools that list calls, and those that add them up. */
export function callTools(open: Open): Tool[] {
  const rows: Pick<ToolSettings, "summaryFields" | "deferred"> = {
    summaryFields: ["UUID", "ToolName", "Status", "Timestamp", "ErrorSignature"],
    deferred: {
      fields: ["Input", "Output", "Error", "ErrorSignature"],
      async load(partialRows, request) {
        const { history, queries } = await open();
        return queries.loadText(history, partialRows, request);
      },
    },
  };
  const where = z.string().optional().describe("As in query_tools_advanced");

  return [
    historyTool(open, {
      ...rows,
      name: "query_tools",
      title: "Tool calls",
      meta: searchHint("failed commands errors shell bash history"),
      description: "List past tool calls: ToolName, Status, Input, Output, ErrorSignature.",
      input: {
        tool: z.string().optional().describe("Such as Bash"),
        status: choice(["success", "error", "pending"]).optional(),
        limit: limitParam(20),
      },
      shown: 20,
      query: (queries) => queries.listCalls,
    }),
    historyTool(open, {
      ...rows,
      name: "extract_tools",
      title: "All calls",
      meta: searchHint("export"),
      description: "List all past tool calls, as query_tools rows.",
      input: { limit: limitParam(100) },
      shown: 100,
      query: (queries) => queries.listCalls,
    }),
    historyTool(open, {
      ...rows,
      name: "query_tools_advanced",
      title: "Filter calls",
      meta: searchHint("slow SQL"),
      description: "List the past tool calls that meet a condition.",
      input: { where: z.string().describe(WHERE), limit: limitParam(20) },
      shown: 20,
      query: (queries) => queries.listCalls,
    }),
    historyTool(open, {
      name: "query_time_series",
      title: "Trends",
      meta: searchHint("daily activity"),
      description: "Count tool calls or their error rate over local time.",
      input: {
        interval: choice(["hour", "day", "week"]).default("hour"),
        metric: choice(["tool-calls", "error-rate"]).default("tool-calls"),
        where,
      },
      summaryFields: ["timestamp", "value"],
      bars: ["value"],
      query: (queries) => queries.timeSeries,
    }),
    historyTool(open, {
      name: "query_files",
      title: "Top files",
      meta: searchHint("most edited changed"),
      description: "Rank files by reads, edits, writes or errors.",
      input: {
        sort_by: choice([
          "total_ops",
          "read_count",
          "edit_count",
          "write_count",
          "error_count",
          "error_rate",
        ]).default("total_ops"),
        top: limitParam(20),
        where,
      },
      shown: 20,
      summaryFields: ["file_path", "total_ops", "error_count", "last_access"],
      query: (queries) => queries.fileStats,
    }),
    historyTool(open, {
      name: "query_file_access",
      title: "File history",
      meta: searchHint("who touched when"),
      description: "List the reads and changes of a file.",
      input: { file: z.string().min(1).describe("A path, or its end") },
      summaryFields: ["turn", "action", "status", "timestamp", "file", "total_accesses"],
      query: (queries) => queries.fileHistory,
    }),
  ];
}
