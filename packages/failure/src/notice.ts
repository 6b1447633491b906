import { ToolError } from "@mcp-sluice/internal/errors";
import { IMPACT, RECOMMENDED_FIX, resolveCommand } from "./advice.js";
import type { Incident } from "./handler-types.js";
import { labelOf, oneLine } from "./incident.js";

const MAX_QUOTED_ERROR = 500;
const MAX_NAMED_HALTS = 5;

/** `problems` are the steps of the protocol that could not be done, each with its reason. */
export function noticeText(incident: Incident, problems: string[]): string {
  return [
    `FIX-ASAP: a broken tool has halted this project (incident ${incident.id}).`,
    `Tool: ${labelOf(incident)}`,
    `Step: ${incident.step ?? "none"}`,
    `Error (${incident.kind}): ${oneLine(incident.message, MAX_QUOTED_ERROR)}`,
    `Impact: ${IMPACT}`,
    `Recommended fix: ${RECOMMENDED_FIX[incident.kind]}`,
    ...(incident.plan ? [`Plan: ${incident.plan}`] : []),
    ...problems,
  ].join("\n");
}

export function nextStep(incidents: Incident[]): string {
  return `Stop and tell the user; do not work round it. After a repair, a person runs: ${resolveCommand(incidents)}`;
}

export function haltedError(incidents: Incident[]): ToolError {
  const causes = incidents.slice(0, MAX_NAMED_HALTS).map((incident) => {
    const step = incident.step ? ` at step ${incident.step}` : "";
    const plan = incident.plan ? ` Plan: ${incident.plan}` : "";
    const what = incident.firstSeen
      ? `${labelOf(incident)} failed${step} (${incident.kind}).`
      : incident.message;
    return `${incident.id}: ${what}${plan}`;
  });
  const message = ["The project is halted, so this was not run.", ...causes].join("\n");
  return new ToolError("WORKFLOW_HALTED", message, { suggestion: nextStep(incidents) });
}
