// Bounds are refinements, which a listing leaves out. Each would cost tokens on many tools.
import { z } from "zod";
import { PRIORITIES, SEVERITIES, SUGGESTION_TYPES } from "./vocabulary.js";

const KIB = 1024;
const MAX_LIST = 200;
export const MAX_INTEGER = 2 ** 31 - 1;
export const MAX_CONTENT_BYTES = 4 * KIB * KIB;
const PROJECT_ID = /^[a-z0-9][a-z0-9_-]{0,63}$/;

function textUpTo(bytes: number, limit: string): z.ZodString {
  return z.string().refine((text) => Buffer.byteLength(text) <= bytes, `The limit is ${limit}`);
}

function filled(text: z.ZodString): z.ZodString {
  return text.refine((value) => value.trim() !== "", "It must not be blank");
}

export function between(least: number, most = MAX_INTEGER): z.ZodInt {
  return z.int().refine((n) => n >= least && n <= most, `It must be from ${least} to ${most}`);
}

export function listOf<Item extends z.ZodType>(item: Item): z.ZodArray<Item> {
  return z.array(item).refine((list) => list.length <= MAX_LIST, `The limit is ${MAX_LIST} items`);
}

export const label = textUpTo(KIB, "1 KiB");
export const title = filled(label);
export const prose = textUpTo(256 * KIB, "256 KiB");
export const statement = filled(prose);
export const content = filled(textUpTo(MAX_CONTENT_BYTES, "4 MiB"));

export const newProjectId = z
  .string()
  .refine(
    (id) => PROJECT_ID.test(id),
    "Use up to 64 lowercase letters, digits, - and _, starting with a letter or digit",
  );

export const settings = z.object({
  requireApproval: z.boolean().describe("Before a merge"),
  autoAssignReviewer: z.boolean().describe("The last one"),
  allowSelfReview: z.boolean(),
  notifyOnSubmit: z.boolean().describe("Wakes wait_for_activity"),
});

export const metadata = z
  .object({
    filename: label,
    language: label,
    userRequest: prose,
    dependencies: listOf(label).describe("Work ids"),
    tags: listOf(label),
    priority: z.enum(PRIORITIES),
  })
  .partial();

export const suggestion = z.object({
  type: z.enum(SUGGESTION_TYPES),
  severity: z.enum(SEVERITIES),
  title,
  explanation: statement,
  location: z
    .object({
      file: label,
      startLine: between(0),
      endLine: between(0),
      side: z.enum(["new", "old"]).describe("old: removed lines"),
      section: label,
    })
    .partial()
    .optional(),
  currentContent: prose.optional(),
  suggestedContent: prose.optional(),
});
