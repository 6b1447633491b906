import { ToolError } from "@mcp-sluice/internal/errors";
import {
  addRoadmapEntry,
  BLOCKER_LINE,
  completeRoadmapEntries,
  openRoadmapEntries,
} from "@mcp-sluice/internal/project";
import type { Config } from "../config.js";
import { editText, nameSome, relativePath } from "../files.js";
import type { Edit } from "./files.js";
import { roadmapPath } from "./paths.js";
import { proseLines } from "./markdown.js";

const CHECKBOX = /^\s*(?:[-*+]|\d+[.)])[ \t]+\[([ xX])\]\s*/;

/** Adds an open entry, unless the same one is there. */
export function addEntry(
  config: Config,
  { entry, section = "Planned" }: { entry: string; section?: string },
  signal: AbortSignal,
): Promise<Edit> {
  const wanted = titleOf(entry);
  if (wanted === "" || BLOCKER_LINE.test(`- [ ] ${wanted}`)) {
    throw new ToolError("VALIDATION_ERROR", "The entry is empty, or has the form of a blocker.", {
      suggestion: "Give the entry's own words.",
    });
  }
  return editRoadmap(config, signal, (text) => {
    const isThere = openRoadmapEntries(text, (line) => titleOf(line) === wanted).length > 0;
    return isThere ? text : addRoadmapEntry(text, section, wanted);
  });
}

/** Ticks the one open entry that has these words. An entry that is ticked already is no error. */
export function completeEntry(config: Config, entry: string, signal: AbortSignal): Promise<Edit> {
  const wanted = titleOf(entry).toLowerCase();
  const equals = (line: string): boolean => titleOf(line).toLowerCase() === wanted;
  const contains = (line: string): boolean => titleOf(line).toLowerCase().includes(wanted);

  return editRoadmap(config, signal, async (text) => {
    const done = (await proseLines(text)).map((line) => line.text).filter(isCompleted);
    // An exact match counts first, even a ticked one: a second call must not tick a longer entry.
    for (const matches of [equals, contains]) {
      const open = openRoadmapEntries(text, matches);
      checkOnlyOne(open);
      if (open.length > 0) return completeRoadmapEntries(text, matches);
      if (done.some(matches)) return text;
    }
    throw new ToolError(
      "NOT_FOUND",
      `No "- [ ]" entry of the roadmap has ${JSON.stringify(entry)}.`,
      {
        suggestion: "Read the roadmap, and give words of the entry.",
      },
    );
  });
}

export function isCompleted(line: string): boolean {
  return CHECKBOX.exec(line)?.[1]?.toLowerCase() === "x";
}

function checkOnlyOne(open: string[]): void {
  if (open.length > 1) {
    throw new ToolError("AMBIGUOUS", `Several entries match: ${nameSome(open.map(titleOf))}.`, {
      suggestion: "Give more of the entry's words.",
    });
  }
  const incident = BLOCKER_LINE.exec(open[0] ?? "")?.[1];
  if (incident === undefined) return;
  throw new ToolError("BLOCKER", "That entry is a tool failure's blocker.", {
    suggestion: `A person completes it, with \`sluice failures resolve ${incident}\`.`,
  });
}

function titleOf(line: string): string {
  return line.replace(CHECKBOX, "").trim();
}

async function editRoadmap(
  config: Config,
  signal: AbortSignal,
  edit: (text: string) => string | Promise<string>,
): Promise<Edit> {
  const path = await roadmapPath(config, "write");
  const changed = await editText(path, ({ text }) => edit(text), signal);
  return { path: relativePath(config.root, path), changed };
}
