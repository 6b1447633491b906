import { z } from "zod";
import * as record from "../db/records.js";

export const FORMAT = "sluice-review";
export const VERSION = 2;
export const MAX_BYTES = 256 * 1024 * 1024;

export const backup = z.strictObject({
  format: z.literal(FORMAT),
  version: z.literal([1, VERSION]),
  projects: z.array(record.project),
  workItems: z.array(record.item),
  versions: z.array(record.version),
  changes: z.array(record.change).default([]),
  blobs: z.array(record.blob).default([]),
  reviews: z.array(record.review),
  suggestions: z.array(record.suggestion),
  events: z.array(record.event),
  readings: z.array(record.reading),
});

export type Backup = z.output<typeof backup>;
