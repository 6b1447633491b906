// What is stored. These give the tables their types, and check a backup before it is imported.
import { z } from "zod";
import * as field from "../fields.js";
import {
  ACTING_ROLES,
  PHASES,
  PROJECT_STATUSES,
  RESOLUTIONS,
  RESPONSES,
  SEVERITIES,
  STATUSES,
  VERDICTS,
  WORK_TYPES,
} from "../vocabulary.js";

const number = field.between(1);
const text = z.string();
const actor = field.title;
// Times are compared as text, so each has the one spelling that `toISOString` gives.
const time = text
  .transform((given) => given.replace(" ", "T").replace(/(T.*[+-]\d\d)(\d\d)$/, "$1:$2"))
  .pipe(z.iso.datetime({ offset: true, error: "Expected a time such as 2026-01-15T11:00:00Z" }))
  .transform((given) => new Date(given).toISOString());

/** What only a person can set. */
const personRules = z.strictObject({ locked: z.boolean(), requirePerson: z.boolean() });

export const NO_PERSON_RULES = { locked: false, requirePerson: false };

// A field with a default is one that a backup of version 1 lacks.
export const project = z.strictObject({
  id: field.newProjectId,
  name: text,
  description: text.nullable(),
  status: z.enum(PROJECT_STATUSES),
  settings: field.settings.strict(),
  personRules: personRules.default(NO_PERSON_RULES),
  archiveReason: text.nullable(),
  createdAt: time,
  updatedAt: time,
});

export const item = z.strictObject({
  id: number,
  projectId: text,
  type: z.enum(WORK_TYPES),
  phase: z.enum(PHASES),
  title: text,
  description: text.nullable(),
  metadata: field.metadata.strict(),
  status: z.enum(STATUSES),
  version: number,
  submittedBy: actor,
  /** When the newest version came. */
  submittedAt: time,
  updatedAt: time,
  claimedBy: actor.nullable(),
  claimExpiresAt: time.nullable(),
});

export const version = z.strictObject({
  itemId: number,
  version: number,
  content: text,
  changeDescription: text,
  submittedBy: actor,
  submittedAt: time,
});

const fileSide = z.strictObject({ id: text, mode: text }).nullable();

const changedFile = z.strictObject({
  path: text,
  oldPath: text.optional(),
  status: z.enum(["added", "modified", "deleted", "renamed"]),
  additions: field.between(0),
  deletions: field.between(0),
  binary: z.literal(true).optional(),
  /** Its lines were left out for their size. */
  omitted: z.literal(true).optional(),
  before: fileSide,
  after: fileSide,
  /** How much of the version's content is this file's patch, in UTF-16 units. */
  length: field.between(0),
});

/** Where a version came from in git. */
export const change = z.strictObject({
  itemId: number,
  version: number,
  gitDiff: text,
  baseCommit: text.nullable(),
  branch: text.nullable(),
  fingerprint: text,
  files: z.array(changedFile),
});

/** The text of a file, under git's id for it. */
export const blob = z.strictObject({ id: text, content: text });

export const review = z.strictObject({
  id: number,
  itemId: number,
  version: number,
  reviewerId: actor,
  role: z.enum(["reviewer", "person"]).default("reviewer"),
  verdict: z.enum(VERDICTS),
  summary: text,
  createdAt: time,
});

export const suggestion = z.strictObject({
  id: number,
  reviewId: number,
  itemId: number,
  details: field.suggestion.strict(),
  status: z.enum(["pending", ...RESOLUTIONS]),
  comment: text.nullable(),
});

/** The newest version of an item that an actor has read or claimed. */
export const reading = z.strictObject({ itemId: number, actor, version: number });

const suggested = z.strictObject({ title: text, severity: z.enum(SEVERITIES), explanation: text });

const everyEvent = {
  id: number,
  projectId: text,
  itemId: number.nullable(),
  actor,
  role: z.enum(ACTING_ROLES),
  at: time,
  /** Whether it ends a wait. */
  wakes: z.boolean(),
};

type Strict<Shape extends z.ZodRawShape> = z.ZodObject<Shape, z.core.$strict>;

function happening<const Type extends string, Shape extends z.ZodRawShape>(
  types: readonly [Type, ...Type[]],
  details: Shape,
): Strict<typeof everyEvent & { type: z.ZodLiteral<Type>; details: Strict<Shape> }> {
  return z.strictObject({
    ...everyEvent,
    type: z.literal(types),
    details: z.strictObject(details),
  });
}

export const event = z.discriminatedUnion("type", [
  happening(["project"], {
    change: z.enum(["Created", "Updated", "Archived"]),
    name: text.optional(),
    description: text.optional(),
    status: z.enum(PROJECT_STATUSES).optional(),
    settings: field.settings.partial().optional(),
    personRules: personRules.partial().optional(),
    reason: text.optional(),
  }),
  happening(["submit", "draft"], {
    workType: z.enum(WORK_TYPES),
    version: number,
    contentPreview: text,
  }),
  happening(["update"], {
    version: number,
    changeDescription: text,
    resolvedSuggestions: z.array(text),
    draft: z.literal(true).optional(),
  }),
  happening(["review", "approve", "comment"], {
    reviewId: text,
    version: number,
    verdict: z.enum(VERDICTS),
    summary: text,
    suggestions: z.array(suggested),
  }),
  happening(["response"], { reviewId: text, action: z.enum(RESPONSES), response: text }),
  happening(["suggestion"], { reviewId: text, suggestionId: text, ...suggested.shape }),
  happening(["resolve"], {
    suggestionId: text,
    title: text,
    resolution: z.enum(RESOLUTIONS),
    comment: text.optional(),
  }),
  happening(["claim"], { version: number, expiresAt: time, assigned: z.boolean() }),
  happening(["release"], { expired: z.boolean() }),
  happening(["merge"], { version: number }),
]);

export type Project = z.output<typeof project>;
export type Item = z.output<typeof item>;
export type Version = z.output<typeof version>;
export type Change = z.output<typeof change>;
export type ChangedFile = z.output<typeof changedFile>;
export type StoredBlob = z.output<typeof blob>;
export type Review = z.output<typeof review>;
export type Suggestion = z.output<typeof suggestion>;
export type Reading = z.output<typeof reading>;
export type Event = z.output<typeof event>;

/** What happened, without the who, where and when. */
export type Happening<Each = Event> = Each extends Event ? Pick<Each, "type" | "details"> : never;
