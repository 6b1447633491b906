// Fields that several tools take. A description is paid for in every listing, so they are short.
import { z } from "zod";

/** Text that often looks like a number, and so is often sent as one. */
export const label = z.preprocess(
  (value) => (typeof value === "number" ? String(value) : value),
  z.string(),
);

export const range = z.string().describe("A1 or named range");
export const sheet = label.describe("Title or id");
export const color = z.string().describe("#rrggbb");
export const column = z.string().describe("Column letter");
export const folder = z.string().describe("Drive folder id or URL").optional();
export const text = z.string();
export const email = z.string().refine((value) => /\S@\S/.test(value), "Give an email address.");
export const flag = z.boolean().optional();
export const count = z.int().min(1);
export const index = z.int().min(0);
