import { searchHint } from "@mcp-sluice/internal/mcp";
import { defineTool, type Tool } from "@mcp-sluice/kit";
import { z } from "zod";
import { TEXT } from "../procedure/input.js";
import { runCommitProcedure } from "../procedure/run.js";
import type { StagedApproval } from "../procedure/types.js";
import { oneLine } from "./shared.js";

const text = z.string().refine(TEXT.allows, TEXT.advice);

export function runCommitProcedureTool(root: string, stagedApproval?: StagedApproval): Tool {
  return defineTool({
    name: "run_commit_procedure",
    title: "Commit",
    meta: searchHint("git staged changes save"),
    description:
      "Run every check on what is staged, then commit it. Never pushes. A broken tool halts.",
    effect: "write",
    // Each step has its own timeout.
    timeoutMs: Number.POSITIVE_INFINITY,
    listParams: [],
    input: z.object({
      message: text,
      note: text.optional().describe("For the memory bank's progress.md"),
      add_entry: oneLine.optional().describe("A new roadmap entry"),
      complete_entry: oneLine.optional().describe("Words of the roadmap entry to tick"),
    }),
    run: ({ add_entry: addEntry, complete_entry: completeEntry, ...input }, { signal, progress }) =>
      runCommitProcedure({
        ...input,
        addEntry,
        completeEntry,
        root,
        stagedApproval,
        signal,
        progress,
      }),
  });
}
