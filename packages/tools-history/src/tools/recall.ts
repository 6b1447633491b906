import { searchHint } from "@mcp-sluice/internal/mcp";
import type { Tool, ToolSettings } from "@mcp-sluice/kit";
import { z } from "zod";
import { ROLES } from "../reader/timeline/roles.js";
import { choice, historyTool, type Open } from "./shared.js";

// The other output parameters are accepted too, and left unlisted to save tokens.
const LISTED: ToolSettings["listParams"] = [
  "jq_filter",
  "stats_only",
  "stats_first",
  "max_message_length",
  "content_summary",
  "max_output_bytes",
];

/** The tools that say what was said, in which sessions, and what it cost. */
export function recallTools(open: Open): Tool[] {
  const limit = z.int().min(1).optional();
  return [
    historyTool(open, {
      name: "query_messages",
      title: "Messages",
      meta: searchHint("search chat history discussed decided remember"),
      description: "Search what the user or assistant said.",
      input: {
        role: choice(ROLES).optional(),
        pattern: z.string().optional().describe("RE2, case-sensitive unless (?i)"),
        query: z.string().optional().describe("Words to rank by"),
        limit,
      },
      shown: 10,
      listParams: LISTED,
      summaryFields: ["role", "timestamp", "session_id", "uuid"],
      query: (queries) => queries.searchMessages,
    }),
    historyTool(open, {
      name: "list_sessions",
      title: "Sessions",
      meta: searchHint("recent past conversations"),
      description: "List sessions: title, times, branch, size. since, until: a date, or 7d.",
      input: { limit },
      shown: 10,
      listParams: LISTED,
      summaryFields: ["session_id", "started", "title"],
      query: (queries) => queries.listSessions,
    }),
    historyTool(open, {
      name: "read_session",
      title: "Transcript",
      meta: searchHint("previous conversation transcript"),
      description: "Read a session, whole or around a hit.",
      input: {
        around: z.string().optional().describe("A row's uuid or timestamp"),
        window: z.int().min(0).max(100).default(3),
      },
      defaultScope: "session",
      listParams: LISTED,
      summaryFields: ["role", "timestamp", "hit"],
      query: (queries) => queries.readSession,
    }),
    historyTool(open, {
      name: "query_usage",
      title: "Usage",
      meta: searchHint("token spending cost how much money model"),
      description: "Total tokens and cost; by tool or server, the tokens that results took.",
      input: {
        group_by: choice(["day", "session", "model", "tool", "server"]).default("day"),
        limit,
      },
      shown: 31,
      listParams: LISTED,
      summaryFields: [
        "day",
        "session_id",
        "model",
        "tool",
        "server",
        "total_tokens",
        "result_tokens",
        "cost",
      ],
      bars: ["total_tokens", "result_tokens", "cost"],
      query: (queries) => queries.tokenUsage,
    }),
  ];
}
