import { dirname, join, relative } from "node:path";
import { confine, openTextFile } from "@mcp-sluice/internal/fs";
import {
  addRoadmapEntry,
  BLOCKER_LINE,
  completeRoadmapEntries,
  memoryBankPaths,
  openRoadmapEntries,
  readProjectConfig,
} from "@mcp-sluice/internal/project";
import { escapeMarkdown } from "@mcp-sluice/internal/text";
import { withFileLock } from "@mcp-sluice/reliability";
import type { Incident } from "./handler-types.js";
import { labelOf } from "./incident.js";

const SECTION = "Blockers (ASAP Priority)";

/** Adds the incident's line unless it is there already. Returns the roadmap's path. */
export async function addBlockerLine(incident: Incident): Promise<string> {
  const { root } = incident;
  const roadmap = incident.roadmap ?? memoryBankPaths(await readProjectConfig(root)).roadmap;
  await editRoadmap(root, roadmap, (text, path) => {
    if (openRoadmapEntries(text, isLineOf(incident)).length > 0) return text;
    return addRoadmapEntry(text, SECTION, entryText(incident, path));
  });
  return roadmap;
}

export async function completeBlocker(incident: Incident): Promise<void> {
  if (!incident.roadmap) return;
  await editRoadmap(incident.root, incident.roadmap, (text) =>
    completeRoadmapEntries(text, isLineOf(incident)),
  );
}

async function editRoadmap(
  root: string,
  roadmap: string,
  edit: (text: string, path: string) => string,
): Promise<void> {
  const path = await confine(root, roadmap, "write");
  await withFileLock(path, async () => {
    const file = await openTextFile(path);
    const edited = edit(file.text, path);
    if (edited !== file.text) await file.save(edited);
  });
}

function isLineOf({ id }: Incident): (line: string) => boolean {
  return (line) => BLOCKER_LINE.exec(line)?.[1] === id;
}

// The error's own text stays out: it is in the plan, and here it could break the page.
function entryText(incident: Incident, roadmapPath: string): string {
  const step = incident.step ? ` at step ${incident.step}` : "";
  const summary = `FIX-ASAP ${incident.id}: ${escapeMarkdown(`${labelOf(incident)} failed${step}`)} (${incident.kind}).`;
  if (!incident.plan) return summary;
  const link = relative(dirname(roadmapPath), join(incident.root, incident.plan));
  return `${summary} [Plan](${link.replaceAll("\\", "/")})`;
}
