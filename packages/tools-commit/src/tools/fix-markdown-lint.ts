import { searchHint } from "@mcp-sluice/internal/mcp";
import { defineTool, type Tool } from "@mcp-sluice/kit";
import { z } from "zod";
import type { Guard } from "./halting.js";

const CALL = { tool: "fix_markdown_lint", timeoutMs: 600_000 };

export function fixMarkdownLint(root: string, guard: Guard): Tool {
  return defineTool({
    name: CALL.tool,
    title: "Fix Markdown",
    meta: searchHint("docs"),
    description: "Fix Markdown files with markdownlint, and list what is left to fix by hand.",
    effect: "write",
    timeoutMs: CALL.timeoutMs,
    listParams: ["jq_filter"],
    input: z.object({
      scope: z.enum(["changed", "staged", "all"]).optional().describe("Default: changed"),
      files: z.array(z.string()).min(1).optional().describe("Only these"),
      dry_run: z.boolean().optional().describe("List every finding and write nothing"),
    }),
    run: guard(CALL, async (input, { signal }) => {
      const { lintMarkdown } = await import("../markdown/lint-files.js");
      return lintMarkdown(root, input, signal);
    }),
  });
}
