import { searchHint } from "@mcp-sluice/internal/mcp";
import type { Effect, ToolSettings } from "@mcp-sluice/kit";
import { MAX_WAIT_SECONDS, type ToolName } from "./inputs.js";
import type { Role } from "./vocabulary.js";

export interface Entry
  extends Pick<ToolSettings, "title" | "description" | "meta" | "waits" | "timeoutMs"> {
  name: ToolName;
  effect: Effect;
  /** With none, both roles have the tool. */
  role?: Role;
}

export const CATALOG: Entry[] = [
  {
    name: "create_project",
    title: "New project",
    effect: "write",
    description: "Start a project.",
    meta: searchHint("review"),
  },
  {
    name: "get_project",
    title: "Project",
    effect: "read",
    description: "A project's settings and counts.",
    meta: searchHint("review"),
  },
  {
    name: "list_projects",
    title: "Projects",
    effect: "read",
    description: "List projects.",
    meta: searchHint("review"),
  },
  {
    name: "update_project",
    title: "Edit project",
    effect: "write",
    description: "Change a project.",
    meta: searchHint("settings"),
  },
  {
    name: "archive_project",
    title: "Archive",
    effect: "write",
    description: "Freeze a project.",
    meta: searchHint("close"),
  },

  {
    name: "submit_work",
    title: "Submit",
    effect: "write",
    description: "Submit new work for review.",
    meta: searchHint("request ask code review diff changes"),
    role: "worker",
  },
  {
    name: "get_review_feedback",
    title: "Feedback",
    effect: "read",
    description: "Read reviews and open suggestions.",
    meta: searchHint("reviewer comments on my work"),
    role: "worker",
  },
  {
    name: "respond_to_review",
    title: "Respond",
    effect: "write",
    description: "Answer a review.",
    meta: searchHint("reply reviewer"),
    role: "worker",
  },
  {
    name: "update_work",
    title: "Revise",
    effect: "write",
    description: "Submit a new version. Voids an approval.",
    meta: searchHint("resubmit"),
    role: "worker",
  },
  {
    name: "mark_suggestion_resolved",
    title: "Resolve",
    effect: "write",
    description: "Close a suggestion.",
    meta: searchHint("fixed"),
    role: "worker",
  },
  {
    name: "merge_work",
    title: "Merge",
    effect: "write",
    description: "Mark approved work as final.",
    meta: searchHint("finish"),
    role: "worker",
  },

  {
    name: "get_pending_reviews",
    title: "Queue",
    effect: "read",
    description: "Work awaiting review.",
    meta: searchHint("waiting queue"),
    role: "reviewer",
  },
  {
    name: "claim_review",
    title: "Claim",
    effect: "write",
    description: "Reserve work to review.",
    meta: searchHint("assign"),
    role: "reviewer",
  },
  {
    name: "submit_review",
    title: "Verdict",
    effect: "write",
    description: "Give a verdict on work read with get_work_detail.",
    meta: searchHint("approve or reject work, request changes"),
    role: "reviewer",
  },
  {
    name: "add_suggestion",
    title: "Suggest",
    effect: "write",
    description: "Add to your own review.",
    meta: searchHint("line comment"),
    role: "reviewer",
  },

  {
    name: "list_work_items",
    title: "Work items",
    effect: "read",
    description: "List work, newest first.",
    meta: searchHint("submissions"),
  },
  {
    name: "get_work_detail",
    title: "Work item",
    effect: "read",
    description: "Read a work item's content.",
    meta: searchHint("submitted diff"),
  },
  {
    name: "get_project_context",
    title: "Milestones",
    effect: "read",
    description: "A project's work and milestones.",
    meta: searchHint("overview"),
  },
  {
    name: "get_history",
    title: "Events",
    effect: "read",
    description: "The event log, oldest first.",
    meta: searchHint("review audit"),
  },
  {
    name: "get_conversation",
    title: "Dialogue",
    effect: "read",
    description: "The dialogue so far.",
    meta: searchHint("review thread"),
  },
  {
    name: "search_work",
    title: "Search reviews",
    effect: "read",
    description: "Ranked full-text search of work and reviews.",
    meta: searchHint("find"),
  },
  {
    name: "wait_for_activity",
    title: "Wait",
    effect: "read",
    description: "Wait until another agent acts, instead of polling.",
    meta: searchHint("block"),
    waits: true,
    timeoutMs: (MAX_WAIT_SECONDS + 30) * 1000,
  },
];
