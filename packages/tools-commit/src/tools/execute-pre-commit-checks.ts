import { defineTool, type Tool } from "@mcp-sluice/kit";
import { z } from "zod";
import { CHECKS } from "../checks/settings.js";
import type { Guard } from "./halting.js";
import { stagedParam } from "./shared.js";

// Each check has its own timeout.
const CALL = { tool: "execute_pre_commit_checks", timeoutMs: Number.POSITIVE_INFINITY };

export function executePreCommitChecks(root: string, guard: Guard): Tool {
  return defineTool({
    name: CALL.tool,
    description:
      "Run the project's own fixers, type check, linter and tests. Skipped is not passed.",
    effect: "write",
    timeoutMs: CALL.timeoutMs,
    listParams: ["jq_filter"],
    input: z.object({
      checks: z.array(z.enum(CHECKS)).min(1).optional().describe("Default: all"),
      staged: stagedParam,
    }),
    run: guard(CALL, async (input, context) => {
      const { runChecks } = await import("../checks/run-checks.js");
      return runChecks(root, input, context);
    }),
  });
}
