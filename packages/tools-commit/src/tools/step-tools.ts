import type { Tool } from "@mcp-sluice/kit";
import { executePreCommitChecks } from "./execute-pre-commit-checks.js";
import { fixMarkdownLint } from "./fix-markdown-lint.js";
import type { Guard } from "./halting.js";
import { manageFile } from "./manage-file.js";
import { validate } from "./validate.js";

/** The tools that the procedure's steps call. */
export function stepTools(root: string, guard: Guard): Tool[] {
  return [executePreCommitChecks, fixMarkdownLint, manageFile, validate].map((make) =>
    make(root, guard),
  );
}
