import { createInterface } from "node:readline";
import { usageError } from "./exit.js";

/** Asks a question on stderr, to which only "y" or "yes" agrees. */
export async function confirm(question: string): Promise<boolean> {
  process.stderr.write(`${question} [y/N] `);
  const lines = createInterface({ input: process.stdin });
  const { done, value } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (done || !process.stdin.isTTY) process.stderr.write("\n");
  if (done) throw usageError("There was no answer, so nothing was changed.", "Add --yes.");
  return /^y(?:es)?$/i.test(value.trim());
}
