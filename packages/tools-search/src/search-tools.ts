import { searchHint } from "@mcp-sluice/internal/mcp";
import { defineTool, type Tool } from "@mcp-sluice/kit";
import { z } from "zod";
import { checkOptions, type SearchToolsOptions } from "./options.js";
import type { Project } from "./project.js";

export const MAX_RESULTS = 50;

const SEARCH_INPUT = z.object({
  query: z.string().trim().min(1).max(1000),
  limit: z.int().min(1).max(MAX_RESULTS).default(10),
  path: z.string().optional().describe("Only this folder or file"),
  glob: z.string().trim().max(200).optional().describe('Like "*.{ts,tsx}" or "!test"'),
  language: z.string().trim().optional(),
  find: z.enum(["definition", "uses"]).optional().describe("Of the symbol in query"),
  full: z.boolean().optional().describe("Whole chunks, up to 50 lines"),
});

const INDEX_INPUT = z.object({
  path: z.string().optional().describe("Only this folder or file"),
  force: z.boolean().optional().describe("Read every file again"),
  include: z
    .array(z.string())
    .max(100)
    .optional()
    .describe("Git-ignored paths to index from now on"),
});

export type SearchInput = z.output<typeof SEARCH_INPUT>;
export type IndexInput = z.output<typeof INDEX_INPUT>;

/**
 * Code search for one project. Nothing is read, and nothing connects, until a tool is called.
 *
 * @example
 * ```ts
 * import { createSluice } from "@mcp-sluice/kit";
 * import { searchTools } from "@mcp-sluice/tools-search";
 *
 * const root = process.cwd();
 * createSluice({ root }).register(server, searchTools({ root }));
 * ```
 */
export function searchTools(options: SearchToolsOptions = {}): Tool[] {
  checkOptions(options);
  let opened: Project | undefined;
  const load = async (): Promise<[typeof import("./calls/index.js"), Project]> => {
    const calls = await import("./calls/index.js");
    opened ??= calls.openProject(options);
    return [calls, opened];
  };

  // These two answer by a deadline of their own, which this timeout must not cut short.
  const indexing = { timeoutMs: options.timeoutMs ?? 120_000, listParams: [] };
  return [
    defineTool({
      ...indexing,
      name: "search_code",
      title: "Code search",
      meta: searchHint(
        "codebase function class definition defined where callers usages symbol grep",
      ),
      description: "Find code and docs by description or identifier. Ranked, and always current.",
      effect: "read",
      format: "toon",
      listParams: ["output_format"],
      input: SEARCH_INPUT,
      async run(input, context) {
        const [{ searchCode }, project] = await load();
        return searchCode(project, input, context);
      },
    }),
    defineTool({
      ...indexing,
      name: "index_code",
      title: "Reindex",
      meta: searchHint("rebuild"),
      description: "Update the code index now. Optional: search_code does it too.",
      effect: "write",
      input: INDEX_INPUT,
      async run(input, context) {
        const [{ indexCode }, project] = await load();
        return indexCode(project, input, context);
      },
    }),
    defineTool({
      name: "get_status",
      title: "Index status",
      meta: searchHint("indexed"),
      description: "Show the state of the code index, and what it skips.",
      effect: "read",
      listParams: ["jq_filter"],
      async run(_input, context) {
        const [{ getStatus }, project] = await load();
        return getStatus(project, context);
      },
    }),
  ];
}
