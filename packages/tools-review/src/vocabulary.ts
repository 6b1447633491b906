export const ROLES = ["worker", "reviewer"] as const;
/** No tool acts as a person: only the terminal commands and the page do. */
export const ACTING_ROLES = [...ROLES, "person"] as const;
export const PROJECT_STATUSES = ["active", "completed", "archived"] as const;
export const WORK_TYPES = ["discussion", "requirement", "design", "code", "test", "doc"] as const;
export const PHASES = ["planning", "development", "testing", "review"] as const;
export const PRIORITIES = ["low", "medium", "high", "critical"] as const;
export const VERDICTS = ["approve", "request_changes", "comment"] as const;
export const SEVERITIES = ["critical", "major", "minor", "info"] as const;
export const RESOLUTIONS = ["accepted", "rejected", "partially_accepted"] as const;
export const RESPONSES = ["acknowledged", "will_fix", "need_discussion", "disagree"] as const;

export const STATUSES = [
  "draft",
  "pending_review",
  "in_review",
  "changes_requested",
  "approved",
  "merged",
] as const;

export const SUGGESTION_TYPES = [
  "improvement",
  "bug",
  "security",
  "performance",
  "style",
  "clarity",
] as const;

export const EVENT_TYPES = [
  "submit",
  "review",
  "update",
  "approve",
  "comment",
  "response",
  "project",
  "draft",
  "claim",
  "release",
  "suggestion",
  "resolve",
  "merge",
] as const;

export type Role = (typeof ROLES)[number];
export type ActingRole = (typeof ACTING_ROLES)[number];
export type Status = (typeof STATUSES)[number];
export type Priority = (typeof PRIORITIES)[number];
export type EventType = (typeof EVENT_TYPES)[number];
