import { errorMessage, ToolError } from "@mcp-sluice/internal/errors";
import { completeBlocker } from "./blocker.js";
import type { Incident } from "./handler-types.js";
import { oneLine } from "./incident.js";
import { completePlan } from "./plan.js";
import { closeIncident } from "./state/incidents.js";
import type { Project } from "./steps.js";

/** Resolves one of `incidents`, or all that are open. Resolving one twice changes nothing. */
export async function resolveIncidents(
  incidents: Incident[],
  which: string | { all: true },
  project: Project,
): Promise<{ resolved: Incident[]; warnings: string[] }> {
  if (typeof which !== "string" && which?.all !== true) {
    throw new TypeError("resolve needs an id, or { all: true }.");
  }
  const chosen =
    typeof which === "string"
      ? incidents.filter(({ id }) => id === which.trim().toLowerCase() || id === which)
      : incidents;
  if (typeof which === "string" && chosen.length === 0) {
    throw new ToolError("NOT_FOUND", `This project has no incident "${oneLine(which)}".`, {
      suggestion: "`sluice failures list` shows the ids.",
    });
  }

  const resolved: Incident[] = [];
  const warnings: string[] = [];
  for (const incident of chosen.filter(({ status }) => status !== "resolved")) {
    resolved.push(await closeIncident(incident, project.locations));
    project.unsaved.delete(incident.id);
    // A roadmap that cannot be edited must not keep the project halted.
    const warn = (what: string) => (error: unknown) => {
      warnings.push(
        `The ${what} of ${incident.id} was not marked complete: ${errorMessage(error)}`,
      );
    };
    await completeBlocker(incident).catch(warn("blocker"));
    await completePlan(incident).catch(warn("plan"));
  }
  return { resolved, warnings };
}
