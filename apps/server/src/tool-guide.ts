// How a model finds the right tool. Several clients show it only names until it searches.
import type { Tool } from "@mcp-sluice/kit";
import type { ToolsetName } from "./toolsets.js";

const WORKFLOWS: Record<ToolsetName, string> = {
  history:
    "Past agent sessions: list_sessions or query_messages to find one, then read_session. " +
    "query_tools lists tool calls and errors, query_files ranks files, and query_usage totals tokens and cost.",
  search: "Code search: search_code finds code by description or symbol. It needs no index step.",
  review:
    "Peer review: a worker calls create_project, submit_work, wait_for_activity, get_review_feedback, update_work and merge_work. " +
    "A reviewer calls get_pending_reviews, get_work_detail and submit_review.",
  commit:
    "Commits: stage the files, then call run_commit_procedure, which checks and commits. execute_pre_commit_checks only checks. " +
    "On TOOL_FAILURE or WORKFLOW_HALTED, stop and tell the user; get_failure_status has the details.",
  sheets: "Google Sheets: the sheets_ tools each take {request: {action, ...}}.",
};

const RESULTS =
  "A long result ends with an [OUTPUT TRUNCATED] notice from this server. " +
  "Make its Next call with this server's read_result, or give that tool the id and a jq_filter, grep or query. " +
  "Do not run the first tool again.\n" +
  'Every tool accepts jq_filter and output_format. A script should pass output_format "json".';

export function instructionsFor(toolsets: readonly ToolsetName[]): string {
  return [...new Set(toolsets.map((name) => WORKFLOWS[name])), RESULTS].join("\n");
}

// Each tool's title, and the words that people search by and that its name and description lack.
// The hints compete in one search, which is why they stand in one table.
const GUIDE: Record<string, [title: string, searchHint: string]> = {
  query_tools: ["Tool calls", "failed commands errors shell bash history"],
  extract_tools: ["All calls", "export"],
  query_tools_advanced: ["Filter calls", "slow SQL"],
  query_time_series: ["Trends", "daily activity"],
  query_files: ["Top files", "most edited changed"],
  query_file_access: ["File history", "who touched when"],
  query_user_messages: ["User prompts", "asked earlier"],
  get_session_stats: ["Statistics", "summary"],
  query_context: ["Error context", "before failure"],
  query_tool_sequences: ["Sequences", "workflow patterns"],
  query_project_state: ["Progress", "resume continue left off todo unfinished"],
  query_successful_prompts: ["Best prompts", "effective"],
  query_messages: ["Messages", "search chat history discussed decided remember"],
  list_sessions: ["Sessions", "recent past conversations"],
  read_session: ["Transcript", "previous conversation transcript"],
  query_usage: ["Usage", "token spending cost how much money model"],
  search_code: [
    "Code search",
    "codebase function class definition defined where callers usages symbol grep",
  ],
  index_code: ["Reindex", "rebuild"],
  get_status: ["Index status", "indexed"],
  create_project: ["New project", "review"],
  get_project: ["Project", "review"],
  list_projects: ["Projects", "review"],
  update_project: ["Edit project", "settings"],
  archive_project: ["Archive", "close"],
  submit_work: ["Submit", "request ask code review diff changes"],
  get_review_feedback: ["Feedback", "reviewer comments on my work"],
  respond_to_review: ["Respond", "reply reviewer"],
  update_work: ["Revise", "resubmit"],
  mark_suggestion_resolved: ["Resolve", "fixed"],
  merge_work: ["Merge", "finish"],
  get_pending_reviews: ["Queue", "waiting queue"],
  claim_review: ["Claim", "assign"],
  submit_review: ["Verdict", "approve or reject work, request changes"],
  add_suggestion: ["Suggest", "line comment"],
  list_work_items: ["Work items", "submissions"],
  get_work_detail: ["Work item", "submitted diff"],
  get_project_context: ["Milestones", "overview"],
  get_history: ["Events", "review audit"],
  get_conversation: ["Dialogue", "review thread"],
  search_work: ["Search reviews", "find"],
  wait_for_activity: ["Wait", "block"],
  execute_pre_commit_checks: ["Checks", "lint typecheck format tests build verify"],
  fix_markdown_lint: ["Fix Markdown", "docs"],
  manage_file: ["Memory bank", "notes roadmap progress"],
  validate: ["Validate", "sync"],
  run_commit_procedure: ["Commit", "git staged changes save"],
  get_failure_status: ["Halts", "why halt incident blocked broken stuck"],
  sheets_values: ["Cell values", "spreadsheet append csv"],
  sheets_spreadsheet: ["Spreadsheets", "spreadsheet workbook"],
  sheets_sheet: ["Tabs", "spreadsheet rename tab"],
  sheets_cells: ["Cells", "spreadsheet hyperlink paste"],
  sheets_format: ["Formatting", "spreadsheet bold color"],
  sheets_dimensions: ["Rows and columns", "spreadsheet resize"],
  sheets_rules: ["Rules", "spreadsheet highlight"],
  sheets_charts: ["Charts", "spreadsheet graph plot"],
  sheets_pivot: ["Pivot tables", "spreadsheet group"],
  sheets_filter_sort: ["Sort and filter", "spreadsheet order"],
  sheets_sharing: ["Sharing", "spreadsheet permissions"],
  sheets_comments: ["Comments", "spreadsheet reply"],
  sheets_versions: ["Versions", "spreadsheet backup download"],
  sheets_analysis: ["Analysis", "spreadsheet duplicates"],
  sheets_advanced: ["Ranges", "spreadsheet lock"],
};

/** Only Sheets reaches beyond the project and this server's own storage. */
export function withGuide(tool: Tool, toolset: ToolsetName): Tool {
  const [title, searchHint] = GUIDE[tool.name] ?? [];
  return {
    ...tool,
    title,
    annotations: { ...tool.annotations, openWorldHint: toolset === "sheets" },
    meta: { ...tool.meta, "anthropic/searchHint": searchHint },
  };
}
