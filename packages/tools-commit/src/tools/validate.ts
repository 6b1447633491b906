import { searchHint } from "@mcp-sluice/internal/mcp";
import { action, defineTool, type Tool } from "@mcp-sluice/kit";
import { z } from "zod";
import { roadmapSyncFindings } from "../validate/roadmap-sync.js";
import { timestampFindings } from "../validate/timestamps.js";
import { validateWith } from "../validate/validate.js";
import type { Guard } from "./halting.js";
import { stagedParam } from "./shared.js";

const CALL = { tool: "validate", timeoutMs: 600_000, readOnly: true };
const input = z.object({ staged: stagedParam });

export function validate(root: string, guard: Guard): Tool {
  return defineTool({
    name: CALL.tool,
    title: "Validate",
    meta: searchHint("sync"),
    description: "Check the memory bank's timestamps, or that the roadmap agrees with the code.",
    timeoutMs: CALL.timeoutMs,
    listParams: ["jq_filter"],
    actions: {
      timestamps: action({
        effect: "read",
        input,
        run: guard({ ...CALL, action: "timestamps" }, ({ staged }) =>
          validateWith(timestampFindings, root, staged),
        ),
      }),
      roadmap_sync: action({
        effect: "read",
        input,
        run: guard({ ...CALL, action: "roadmap_sync" }, ({ staged }, { signal }) =>
          validateWith((config) => roadmapSyncFindings(config, signal), root, staged),
        ),
      }),
    },
  });
}
