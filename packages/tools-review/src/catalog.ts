import type { Effect, ToolSettings } from "@mcp-sluice/kit";
import { MAX_WAIT_SECONDS, type ToolName } from "./inputs.js";
import type { Role } from "./vocabulary.js";

export interface Entry extends Pick<ToolSettings, "description" | "waits" | "timeoutMs"> {
  name: ToolName;
  effect: Effect;
  /** With none, both roles have the tool. */
  role?: Role;
}

function tool(name: ToolName, effect: Effect, description: string, role?: Role): Entry {
  return { name, effect, description, role };
}

export const CATALOG: Entry[] = [
  tool("create_project", "write", "Start a project."),
  tool("get_project", "read", "A project's settings and counts."),
  tool("list_projects", "read", "List projects."),
  tool("update_project", "write", "Change a project."),
  tool("archive_project", "write", "Freeze a project."),

  tool("submit_work", "write", "Submit new work for review.", "worker"),
  tool("get_review_feedback", "read", "Read reviews and open suggestions.", "worker"),
  tool("respond_to_review", "write", "Answer a review.", "worker"),
  tool("update_work", "write", "Submit a new version. Voids an approval.", "worker"),
  tool("mark_suggestion_resolved", "write", "Close a suggestion.", "worker"),
  tool("merge_work", "write", "Mark approved work as final.", "worker"),

  tool("get_pending_reviews", "read", "Work awaiting review.", "reviewer"),
  tool("claim_review", "write", "Reserve work to review.", "reviewer"),
  tool("submit_review", "write", "Give a verdict on work read with get_work_detail.", "reviewer"),
  tool("add_suggestion", "write", "Add to your own review.", "reviewer"),

  tool("list_work_items", "read", "List work, newest first."),
  tool("get_work_detail", "read", "Read a work item's content."),
  tool("get_project_context", "read", "A project's work and milestones."),
  tool("get_history", "read", "The event log, oldest first."),
  tool("get_conversation", "read", "The dialogue so far."),
  tool("search_work", "read", "Ranked full-text search of work and reviews."),
  {
    ...tool("wait_for_activity", "read", "Wait until another agent acts, instead of polling."),
    waits: true,
    timeoutMs: (MAX_WAIT_SECONDS + 30) * 1000,
  },
];
