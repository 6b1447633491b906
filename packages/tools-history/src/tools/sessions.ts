import { searchHint } from "@mcp-sluice/internal/mcp";
import type { Tool } from "@mcp-sluice/kit";
import { z } from "zod";
import { historyTool, limitParam, type Open } from "./shared.js";

/** The tools that look at prompts, and at how sessions went. */
export function sessionTools(open: Open): Tool[] {
  return [
    historyTool(open, {
      name: "query_user_messages",
      title: "User prompts",
      meta: searchHint("asked earlier"),
      description: "Search what the user typed. WARNING: can be large; use content_summary.",
      input: {
        pattern: z.string().describe("Case-sensitive RE2; .* for all"),
        limit: limitParam(10),
      },
      shown: 10,
      summaryFields: ["turn_sequence", "turn", "timestamp"],
      query: (queries) => queries.findPrompts,
    }),
    historyTool(open, {
      name: "get_session_stats",
      title: "Statistics",
      meta: searchHint("summary"),
      description: "Count turns, tool calls, errors and tokens.",
      // The summary of the pipeline would add a preview, and these figures have no text to preview.
      input: { content_summary: z.boolean().optional() },
      defaultScope: "session",
      query: (queries) => queries.sessionStats,
    }),
    historyTool(open, {
      name: "query_context",
      title: "Error context",
      meta: searchHint("before failure"),
      description: "Show the turns around each occurrence of an error.",
      input: {
        error_signature: z.string().min(1).describe("A row's ErrorSignature, or Tool:text"),
        window: z.int().min(0).max(100).default(3).describe("Turns on each side"),
      },
      summaryFields: ["turn", "session_id", "error_signature"],
      query: (queries) => queries.errorContext,
    }),
    historyTool(open, {
      name: "query_tool_sequences",
      title: "Sequences",
      meta: searchHint("workflow patterns"),
      description: "Find repeated runs of tool calls.",
      input: {
        pattern: z.string().optional().describe("Only this run: Read -> Edit"),
        min_occurrences: z.int().min(1).optional().describe("Default 3"),
      },
      summaryFields: ["pattern", "length", "count"],
      query: (queries) => queries.toolSequences,
    }),
    historyTool(open, {
      name: "query_project_state",
      title: "Progress",
      meta: searchHint("resume continue left off todo unfinished"),
      description: "Show where work stands: open to-dos, changed files, unresolved errors.",
      input: {},
      summaryFields: ["session_id", "current_focus"],
      query: (queries) => queries.projectState,
    }),
    historyTool(open, {
      name: "query_successful_prompts",
      title: "Best prompts",
      meta: searchHint("effective"),
      description: "Rank the user's prompts by how well the work after them went.",
      input: { min_quality_score: z.number().min(0).max(1).default(0.8), limit: limitParam(10) },
      shown: 10,
      summaryFields: ["turn_sequence", "timestamp", "quality_score"],
      query: (queries) => queries.successfulPrompts,
    }),
  ];
}
