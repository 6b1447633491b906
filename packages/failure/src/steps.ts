// The protocol's steps, each of which can run alone, and the order in which a halt takes them.
import { join } from "node:path";
import { errorMessage, ToolError } from "@mcp-sluice/internal/errors";
import { addBlockerLine } from "./blocker.js";
import type { FailureOptions, Incident } from "./handler-types.js";
import { oneLine } from "./incident.js";
import { nextStep, noticeText } from "./notice.js";
import { writePlanFile } from "./plan.js";
import { updateIncident, withLockIfPossible } from "./state/incidents.js";
import type { Locations } from "./state/locations.js";

const MAX_REASON = 300;

export interface Project {
  locations: Locations;
  notify: FailureOptions["notify"];
  /** Halts that could be written nowhere. They hold for as long as this process lives. */
  unsaved: Map<string, Incident>;
  /** Halts that are being written. No call of this process may slip through meanwhile. */
  halting: Set<Promise<void>>;
}

/** Adds a failure to the open incident with its fingerprint, or opens one. */
export function count(
  failure: Incident,
  { locations }: Project,
  status?: "halted",
): Promise<Incident> {
  const { lastSeen, message, stack, args } = failure;
  return updateIncident(failure.id, locations, (current) => {
    const isOpen = current && current.status !== "resolved";
    const counted = isOpen
      ? { ...current, lastSeen, message, stack, args, count: current.count + 1 }
      : failure;
    return { ...counted, status: status ?? counted.status };
  });
}

export function halt(incident: Incident, project: Project): Promise<Incident> {
  return amend(incident, { status: "halted", resolvedAt: undefined }, project);
}

export async function writePlan(incident: Incident, project: Project): Promise<Incident> {
  return amend(incident, { plan: await writePlanFile(incident) }, project);
}

export async function addBlocker(incident: Incident, project: Project): Promise<Incident> {
  return amend(incident, { roadmap: await addBlockerLine(incident) }, project);
}

export async function notify(
  incident: Incident,
  project: Project,
  problems: string[] = [],
): Promise<string> {
  const notice = `${noticeText(incident, problems)}\n${nextStep([incident])}`;
  if (project.notify) await project.notify(notice, incident);
  else process.stderr.write(`${notice}\n`);
  return notice;
}

/** Takes every step, the halt first. One that fails stops none of the others. */
export async function escalate(
  failure: Incident,
  cause: unknown,
  project: Project,
): Promise<ToolError> {
  const problems: string[] = [];
  let incident = failure;
  const attempt = async (failed: string, step: () => Promise<Incident>): Promise<void> => {
    try {
      incident = await step();
    } catch (error) {
      problems.push(`${failed}: ${oneLine(errorMessage(error), MAX_REASON)}`);
    }
  };

  // Processes with different state folders have only this lock in common.
  const writing = withLockIfPossible(
    join(project.locations.controlFolders()[0], "halting"),
    async () => {
      await attempt("The halt could not be saved, and holds only in this process", () =>
        count(failure, project, "halted"),
      );
      if (incident.status !== "halted") {
        incident = project.unsaved.get(failure.id) ?? { ...failure, status: "halted" };
        project.unsaved.set(incident.id, incident);
      }
      await attempt("The plan could not be written", () => writePlan(incident, project));
      await attempt("The roadmap's blocker could not be written", () =>
        addBlocker(incident, project),
      );
    },
  );
  project.halting.add(writing);
  await writing.finally(() => project.halting.delete(writing));

  await attempt("The notice could not be sent", () =>
    notify(incident, project, problems).then(() => incident),
  );
  return new ToolError("TOOL_FAILURE", noticeText(incident, problems), {
    suggestion: nextStep([incident]),
    cause,
  });
}

async function amend(
  incident: Incident,
  fields: Partial<Incident>,
  project: Project,
): Promise<Incident> {
  if (project.unsaved.has(incident.id)) return { ...incident, ...fields };
  return updateIncident(incident.id, project.locations, (current = incident) => ({
    ...current,
    ...fields,
  }));
}
