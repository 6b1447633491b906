// The server's instructions. Several clients show a model only the tools' names until it searches.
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
