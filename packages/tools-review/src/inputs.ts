import { FORMATS } from "@mcp-sluice/formatters";
import { z } from "zod";
import * as field from "./fields.js";
import {
  EVENT_TYPES,
  PHASES,
  PRIORITIES,
  PROJECT_STATUSES,
  RESOLUTIONS,
  RESPONSES,
  STATUSES,
  VERDICTS,
  WORK_TYPES,
} from "./vocabulary.js";

// Most clients give up on a call after 60 s.
export const MAX_WAIT_SECONDS = 50;
export const DEFAULT_WAIT_SECONDS = 25;

const id = field.label;
const flag = z.boolean().optional();
const version = field.between(1).optional();
const limit = field.between(1).optional();
const offset = field.between(0).optional();
const projectId = id.optional();
const workItemId = id.optional();
const description = field.prose.optional();
const settings = field.settings.partial().optional();
const type = z.enum(WORK_TYPES);
const phase = z.enum(PHASES);
const status = z.enum(STATUSES);
const projectStatus = z.enum(PROJECT_STATUSES);
const draft = flag.describe("Not for review yet");
const gitDiff = field.title
  .optional()
  .describe("In place of content: staged, working, or a range such as main...HEAD");
const typeFilter = type.optional();

export const INPUTS = {
  create_project: z.object({
    id: field.newProjectId.describe("Lowercase slug"),
    name: field.title,
    description,
    settings,
  }),
  get_project: z.object({ projectId: id, includeStats: flag }),
  list_projects: z.object({ status: projectStatus.optional(), limit, offset }),
  update_project: z.object({
    projectId: id,
    name: field.title.optional(),
    description,
    status: projectStatus.optional(),
    settings,
  }),
  archive_project: z.object({ projectId: id, reason: description }),

  submit_work: z.object({
    projectId: id,
    type,
    phase,
    title: field.title,
    description,
    content: field.content.optional(),
    gitDiff,
    metadata: field.metadata.optional(),
    draft,
  }),
  get_review_feedback: z.object({ workItemId: id, includeResolved: flag }),
  respond_to_review: z.object({
    workItemId: id,
    reviewId: id,
    response: field.statement,
    action: z.enum(RESPONSES),
  }),
  update_work: z.object({
    workItemId: id,
    content: field.content.optional().describe("The whole new text"),
    gitDiff,
    changeDescription: field.statement,
    resolvedSuggestions: field.listOf(id).optional().describe("Suggestion ids"),
    draft,
  }),
  mark_suggestion_resolved: z.object({
    suggestionId: id,
    resolution: z.enum(RESOLUTIONS),
    comment: description,
  }),
  merge_work: z.object({ workItemId: id }),

  get_pending_reviews: z.object({
    projectId,
    type: typeFilter,
    phase: phase.optional(),
    priority: z.enum(PRIORITIES).optional(),
    limit,
  }),
  claim_review: z.object({
    workItemId: id,
    ttlSeconds: field.between(0, 86_400).optional().describe("Default 1800; 0 releases"),
  }),
  submit_review: z.object({
    workItemId: id,
    verdict: z.enum(VERDICTS),
    summary: field.statement,
    suggestions: field.listOf(field.suggestion).optional(),
    version: version.describe("Default: the newest you read"),
  }),
  add_suggestion: z.object({
    reviewId: id,
    ...field.suggestion.shape,
  }),

  list_work_items: z.object({
    projectId,
    type: typeFilter,
    status: status.optional(),
    limit,
    offset,
  }),
  get_work_detail: z.object({
    workItemId: id,
    includeHistory: flag.describe("Every version"),
    includeContext: flag.describe("Related work; default true"),
    version,
    diffFromVersion: version.describe("Gives a diff, not content"),
    file: field.title.optional().describe("Only this file of a gitDiff"),
  }),
  get_project_context: z.object({
    projectId: id,
    includeContent: flag,
    includeResolved: flag.describe("Add merged work"),
  }),
  get_history: z.object({
    projectId,
    workItemId,
    eventTypes: field.listOf(z.enum([...EVENT_TYPES, "reject"])).optional(),
    limit,
    offset,
  }),
  get_conversation: z.object({
    projectId,
    workItemId,
    format: z.enum(["detailed", "summary", "timeline"]).optional(),
    limit,
    offset,
    // The tool's own, because its markdown is prose where the pipeline's would be a table.
    output_format: z.enum(FORMATS).optional().describe("markdown is prose"),
  }),
  search_work: z.object({
    query: field.title.describe("Words, all required; no operators"),
    projectId,
    type: typeFilter,
    status: status.optional(),
    limit,
  }),
  wait_for_activity: z.object({
    cursor: field.between(0).optional().describe("From an earlier reply; default: now"),
    projectId,
    workItemId,
    timeoutSeconds: field
      .between(0, MAX_WAIT_SECONDS)
      .optional()
      .describe(`Default ${DEFAULT_WAIT_SECONDS}, at most ${MAX_WAIT_SECONDS}`),
  }),
};

export type ToolName = keyof typeof INPUTS;
export type Input<Name extends ToolName> = z.output<(typeof INPUTS)[Name]>;
