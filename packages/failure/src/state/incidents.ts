// An incident's record is in the state folder. While it halts the project, the halt holds a copy,
// so that a process with another state folder can still count, show and resolve it.
import { createHash } from "node:crypto";
import { readdir } from "node:fs/promises";
import { basename, dirname, join, relative, sep } from "node:path";
import { holds } from "@mcp-sluice/internal/fs";
import { withFileLock } from "@mcp-sluice/reliability";
import type { FailureOptions, Incident } from "../handler-types.js";
import { describeHalt, findHalts, type Halt, removeHalt, writeHalt } from "./halts.js";
import { readIncident, writeIncident } from "./incident-file.js";
import { locate, type Locations } from "./locations.js";
import { readViolations } from "./violations.js";

const RECORD_NAME = /^[\da-f]{10}(?:-\d+)?\.json$/;

/** Changes one incident under its lock. `change` gets undefined if there is none. */
export function updateIncident(
  id: string,
  locations: Locations,
  change: (current: Incident | undefined) => Incident,
): Promise<Incident> {
  const path = join(incidentFolder(locations), `${id}.json`);
  return withLockIfPossible(path, async () => {
    const halt = findHalts(locations).find((found) => found.id === id);
    const copy = halt && (await readIncident(halt.path).catch(() => undefined));
    // A damaged state folder must not stand in the way of a halt.
    const [record] = await Promise.allSettled([readIncident(path)]);
    const stored =
      record.status === "fulfilled" && record.value ? settle(record.value, halt) : undefined;

    const next = change(copy ?? stored);
    if (next.status === "halted") await writeHalt(next, locations);
    try {
      if (record.status === "rejected") throw record.reason;
      // A fault that comes back reuses its id, so the resolved record moves to a name of its own.
      if (stored?.status === "resolved" && stored.firstSeen !== next.firstSeen) {
        await writeIncident(
          path.replace(/\.json$/, `-${Date.parse(stored.firstSeen)}.json`),
          stored,
        );
      }
      await writeIncident(path, next);
    } catch (error) {
      if (next.status !== "halted") throw error;
    }
    return next;
  });
}

/** Those that halt come first, then the newest. */
export async function listIncidents(locations: Locations): Promise<Incident[]> {
  const halts = findHalts(locations);
  const halting = await Promise.all(
    halts.map(async (halt) => ({
      ...(await describeHalt(halt, locations.root)),
      violations: await readViolations(halt),
    })),
  );

  const folder = incidentFolder(locations);
  const names = (await readdir(folder).catch(() => [])).filter((name) => RECORD_NAME.test(name));
  const others: Incident[] = [];
  for (const name of names) {
    const record = await readIncident(join(folder, name)).catch(() => undefined);
    if (record && !halts.some((halt) => name === `${halt.id}.json`)) {
      others.push(settle(record, undefined));
    }
  }
  return [...halting.sort(newestFirst), ...others.sort(newestFirst)];
}

/**
 * A client starts a server in a folder of its own choice, which becomes the project of its incidents.
 * These are the incidents that programs from this folder have had in other projects.
 */
export async function incidentsElsewhere(options: FailureOptions): Promise<Incident[]> {
  const locations = locate(options);
  const own = incidentFolder(locations);
  const names = await readdir(dirname(own), { recursive: true }).catch(() => []);
  const incidents: Incident[] = [];
  for (const path of names.map((name) => join(dirname(own), name))) {
    if (dirname(path) === own || !RECORD_NAME.test(basename(path))) continue;
    const record = await readIncident(path).catch(() => undefined);
    if (record?.program && isProgramOf(locations.root, record.program)) incidents.push(record);
  }
  return incidents.sort(newestFirst);
}

/** A program among a project's dependencies is someone else's. */
function isProgramOf(root: string, program: string): boolean {
  return holds(root, program) && !relative(root, program).split(sep).includes("node_modules");
}

function newestFirst(a: Incident, b: Incident): number {
  return b.lastSeen.localeCompare(a.lastSeen);
}

/** Lifts the halt, and keeps the incident with its violations as a resolved record. */
export function closeIncident(incident: Incident, locations: Locations): Promise<Incident> {
  const path = join(incidentFolder(locations), `${incident.id}.json`);
  const resolved: Incident = {
    ...incident,
    status: "resolved",
    resolvedAt: new Date().toISOString(),
  };
  return withLockIfPossible(path, async () => {
    for (const halt of findHalts(locations)) if (halt.id === incident.id) await removeHalt(halt);
    await writeIncident(path, resolved).catch((error: unknown) => {
      if (incident.status !== "halted") throw error;
    });
    return resolved;
  });
}

/** Where no lock can be made, unguarded work is better than none. */
export async function withLockIfPossible<Result>(
  path: string,
  work: () => Promise<Result>,
): Promise<Result> {
  let started = false;
  try {
    return await withFileLock(path, () => {
      started = true;
      return work();
    });
  } catch (error) {
    if (started) throw error;
    return work();
  }
}

/** The halt decides: a record may have been resolved through another state folder. */
function settle(record: Incident, halt: Halt | undefined): Incident {
  if (halt) return { ...record, status: "halted" };
  return record.status === "halted" ? { ...record, status: "resolved" } : record;
}

function incidentFolder(locations: Locations): string {
  const project = createHash("sha256").update(locations.project()).digest("hex").slice(0, 16);
  return join(locations.stateFolder(), "incidents", project);
}
