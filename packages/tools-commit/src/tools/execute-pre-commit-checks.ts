import { searchHint } from "@mcp-sluice/internal/mcp";
import { defineTool, type Tool } from "@mcp-sluice/kit";
import { z } from "zod";
import { stagedProject } from "../checks/project-view.js";
import { CHECKS } from "../checks/settings.js";
import { readConfig } from "../config.js";
import { openRepository } from "../git/git.js";
import { stagedConfig } from "../staged-config.js";
import type { Guard } from "./halting.js";
import { stagedParam } from "./shared.js";

// Each check has its own timeout.
const CALL = { tool: "execute_pre_commit_checks", timeoutMs: Number.POSITIVE_INFINITY };

export function executePreCommitChecks(root: string, guard: Guard): Tool {
  return defineTool({
    name: CALL.tool,
    title: "Checks",
    meta: searchHint("lint typecheck format tests build verify"),
    description:
      "Run the project's own fixers, type check, linter and tests. Skipped is not passed.",
    effect: "write",
    timeoutMs: CALL.timeoutMs,
    listParams: ["jq_filter"],
    input: z.object({
      checks: z.array(z.enum(CHECKS)).min(1).optional().describe("Default: all"),
      staged: stagedParam,
    }),
    run: guard(CALL, async ({ checks, staged }, context) => {
      const { runChecks } = await import("../checks/run-checks.js");
      const config = await readConfig(root);
      if (!staged) return runChecks(config, { checks }, context);
      const repository = await openRepository(config.root);
      const project = stagedProject(config.root, repository);
      return runChecks(
        await stagedConfig(config, repository),
        { checks, staged: project },
        context,
      );
    }),
  });
}
