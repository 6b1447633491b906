import { randomUUID } from "node:crypto";
import { ToolError } from "@mcp-sluice/internal/errors";
import { git, type Repository } from "./git.js";
import type { Entry } from "./status.js";

/** The text of each entry as a checkout would write it, from one git process. */
export async function readBlobs({ top }: Repository, entries: Entry[]): Promise<string[]> {
  if (entries.length === 0) return [];
  // The sizes that git prints do not hold for filtered or decoded text, so a marker parts the texts.
  const marker = randomUUID();
  // The path only chooses the filters, and a line break in it would end the request.
  const input = entries.map(({ id, path }) => `${id} ${path.replaceAll("\n", "?")}\n`).join("");
  const output = await git(top, ["cat-file", `--batch=${marker}`, "--filters"], { input });
  const texts = output.split(`${marker}\n`).slice(1);
  if (texts.length !== entries.length) {
    throw new ToolError("GIT_ERROR", "git lacks the content of a staged file.", {
      suggestion: "Run `git fsck`, and put the repository right.",
    });
  }
  return texts.map((text) => text.slice(0, -1).replace(/^\uFEFF/, ""));
}
