// A halt is any entry in a `halts` folder. Its content only explains it, so damage lifts nothing,
// and the git hook can test for it with a shell glob.
import { lstatSync, readdirSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { errorCode } from "@mcp-sluice/internal/errors";
import type { Incident } from "../handler-types.js";
import { readIncident, writeIncident } from "./incident-file.js";
import type { Locations } from "./locations.js";

const UNREADABLE = "unreadable";

export interface Halt {
  id: string;
  /** The control folder that holds it. */
  folder: string;
  path: string;
}

/** Synchronous, because every tool call asks, and the usual answer costs one `lstat` a folder. */
export function findHalts(locations: Locations): Halt[] {
  return locations.controlFolders().flatMap((folder) => {
    const halts = join(folder, "halts");
    try {
      if (!lstatSync(halts, { throwIfNoEntry: false })) return [];
    } catch (error) {
      // A file where the project's own folder should be has never held a halt.
      if (errorCode(error) === "ENOTDIR") return [];
    }
    try {
      const names = readdirSync(halts).filter((name) => !name.startsWith("."));
      return names.map((name) => ({
        id: name.replace(/\.json$/, ""),
        folder,
        path: join(halts, name),
      }));
    } catch {
      return [{ id: UNREADABLE, folder, path: halts }];
    }
  });
}

/** The halt's incident, or a stand-in that says where the unreadable file is. */
export async function describeHalt({ id, path }: Halt, root: string): Promise<Incident> {
  const incident = await readIncident(path).catch(() => undefined);
  if (incident) return { ...incident, id, status: "halted" };
  const message = `The halt at ${path} cannot be read, so the project counts as halted.`;
  const unknown = { tool: "unknown", kind: "crash", firstSeen: "", lastSeen: "" } as const;
  return { id, ...unknown, count: 1, message, root, status: "halted", violations: [] };
}

/** Writes to the first control folder that will take it. */
export async function writeHalt(incident: Incident, locations: Locations): Promise<void> {
  const existing = findHalts(locations).find((halt) => halt.id === incident.id);
  let firstError: unknown;
  for (const folder of existing ? [existing.folder] : locations.controlFolders()) {
    try {
      return await writeIncident(join(folder, "halts", `${incident.id}.json`), incident);
    } catch (error) {
      firstError ??= error;
    }
  }
  throw firstError;
}

/** A file that lives as long as its halt, such as the log of violations. */
export function sideFile({ id, folder }: Halt, suffix: string): string {
  return join(folder, `${id}.${suffix}`);
}

export async function removeHalt(halt: Halt): Promise<void> {
  await rm(halt.path, { recursive: true, force: true });
  for (const name of await readdir(halt.folder)) {
    if (name.startsWith(`${halt.id}.`)) await rm(join(halt.folder, name), { force: true });
  }
}
