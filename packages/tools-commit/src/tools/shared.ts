import { z } from "zod";
import { ONE_LINE } from "../procedure/input.js";

export const oneLine = z.string().trim().min(1).refine(ONE_LINE.allows, ONE_LINE.advice);

export const stagedParam = z
  .boolean()
  .optional()
  .describe("Check what is staged, not the working tree");
