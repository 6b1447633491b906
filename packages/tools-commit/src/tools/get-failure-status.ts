import { searchHint } from "@mcp-sluice/internal/mcp";
import { createFailureHandler } from "@mcp-sluice/failure";
import { sluiceCommand } from "@mcp-sluice/internal/project";
import { defineTool, type Tool } from "@mcp-sluice/kit";
import { z } from "zod";

export function getFailureStatus(root: string): Tool {
  return defineTool({
    name: "get_failure_status",
    title: "Halts",
    meta: searchHint("why halt incident blocked broken stuck"),
    description:
      "Whether a tool failure has halted this project, with its incidents and violations.",
    effect: "read",
    listParams: ["jq_filter"],
    input: z.object({ include_resolved: z.boolean().optional() }),
    async run({ include_resolved: includeResolved }) {
      const { halted, incidents } = await createFailureHandler({ root }).status({
        includeResolved,
      });
      const next = `Repair the tool by its plan, then ask a person to run: ${sluiceCommand()} failures resolve <id>`;
      return {
        halted,
        ...(halted && { next }),
        // The stack is long, and the plan has it.
        incidents: incidents.map((incident) => ({ ...incident, stack: undefined })),
      };
    },
  });
}
