// One call for each tool, in an order in which they all succeed.
import { EXAMPLES } from "../../../../packages/tools-sheets/test/examples/index.js";
import { ID } from "../../../../packages/tools-sheets/test/support/workbook.js";

const project = { projectId: "shop" };
const item = { workItemId: "work_001" };
const review = { reviewId: "review_001" };

function firstOfEachSheetsTool() {
  const calls = {};
  for (const { name, args } of EXAMPLES) {
    const [tool, action] = name.split(".");
    calls[`sheets_${tool}`] ??= { request: { action, spreadsheet: ID, ...args } };
  }
  return calls;
}

export const TOOLSETS = [
  {
    name: "history",
    title: "Session history",
    calls: {
      query_tools: { status: "error" },
      extract_tools: { jq_filter: "map({ToolName, Status})" },
      query_tools_advanced: { where: "command like 'npm%'", content_summary: true },
      query_time_series: { interval: "day" },
      query_files: { sort_by: "edit_count" },
      query_file_access: { file: "cart.js" },
      query_user_messages: { pattern: "(?i)rounding" },
      get_session_stats: { scope: "project" },
      query_context: { error_signature: "Bash:command not found", window: 0 },
      query_tool_sequences: { pattern: "Read -> Edit" },
      query_project_state: {},
      query_successful_prompts: {},
      query_messages: { query: "rounding" },
      list_sessions: { jq_filter: "map({session_id, title, started, tool_calls})" },
      read_session: {},
      query_usage: { group_by: "tool" },
    },
  },
  {
    name: "search",
    title: "Code search",
    calls: { search_code: { query: "total price", limit: 1 }, index_code: {}, get_status: {} },
  },
  {
    name: "review",
    title: "Peer review",
    calls: {
      create_project: { id: "shop", name: "Shop" },
      update_project: { ...project, description: "The web shop" },
      submit_work: {
        ...project,
        type: "code",
        phase: "development",
        title: "Cart",
        content: "let total = 0.1",
      },
      get_pending_reviews: {},
      claim_review: item,
      get_work_detail: item,
      submit_review: { ...item, verdict: "request_changes", summary: "Prices must be exact." },
      add_suggestion: {
        ...review,
        type: "bug",
        severity: "major",
        title: "Use cents",
        explanation: "Floats round.",
      },
      wait_for_activity: { cursor: 4 },
      get_review_feedback: item,
      respond_to_review: { ...item, ...review, response: "Agreed.", action: "will_fix" },
      update_work: { ...item, content: "let total = 10", changeDescription: "Cents" },
      mark_suggestion_resolved: { suggestionId: "sug_001", resolution: "accepted" },
      merge_work: item,
      list_work_items: project,
      search_work: { query: "cart" },
      get_history: { ...item, eventTypes: ["merge"] },
      get_conversation: { ...item, format: "timeline" },
      get_project_context: { ...project, includeResolved: true },
      get_project: project,
      list_projects: {},
      archive_project: project,
    },
    // A step of the story whose tool has had its example already.
    before: {
      merge_work: ["submit_review", { ...item, version: 2, verdict: "approve", summary: "Good." }],
    },
  },
  {
    name: "commit",
    title: "The commit gate",
    calls: {
      execute_pre_commit_checks: { checks: ["type_check"] },
      fix_markdown_lint: { files: ["NOTES.md"], dry_run: true },
      manage_file: { request: { action: "write", file: "roadmap.md", content: "# Roadmap\n" } },
      validate: { request: { action: "timestamps" } },
      run_commit_procedure: { message: "Add the cart" },
      get_failure_status: {},
    },
  },
  { name: "sheets", title: "Google Sheets", calls: firstOfEachSheetsTool() },
];
