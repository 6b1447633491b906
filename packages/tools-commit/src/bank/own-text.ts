// What the failure handler writes. None of it may fail a later commit.
import { BLOCKER_LINE, PLANS_FOLDER } from "@mcp-sluice/internal/project";

const BLOCKER_HEADING = /^## Blockers \(ASAP Priority\)\s*$/;

/** The path is relative to the root. */
export function isOwnPlan(path: string): boolean {
  return `/${path}`.includes(`/${PLANS_FOLDER}/`) && /\/investigate-[^/]*\.md$/.test(path);
}

export function isOwnLine(line: string): boolean {
  return BLOCKER_LINE.test(line) || BLOCKER_HEADING.test(line);
}

/** The lines that a person wrote. A halt makes a roadmap with a title, and pads it with blanks. */
export function othersLines(roadmap: string): string {
  const lines = roadmap.replace(/^\uFEFF/, "").split(/[\r\n]+/);
  return lines.filter((line) => line !== "" && line !== "# Roadmap" && !isOwnLine(line)).join("\n");
}
