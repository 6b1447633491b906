// Edits of one roadmap entry. Every other line stays exactly as it was.
import { trackFences } from "../text/markdown.js";

const HEADING = /^ {0,3}#{1,6}[ \t]+(.*)/;
const LIST_ITEM = /^(?:[-*+]|\d+[.)])[ \t]/;
const LINE_END = /[\r\n]$/;
const OPEN_ENTRY = /^(\s*(?:[-*+]|\d+[.)])[ \t]+)\[ \]/;

/** A line that the failure handler wrote, open or completed. The group is its incident's id. */
export const BLOCKER_LINE = /^- \[[ xX]\] FIX-ASAP ([\da-f]{10}):/;

interface Line {
  /** With its line end. */
  text: string;
  inCode: boolean;
}

/** Adds the one line `- [ ] entry` at the top of a section's list, making the section if need be. */
export function addRoadmapEntry(roadmap: string, section: string, entry: string): string {
  const eol = /\r\n|[\r\n]/.exec(roadmap)?.[0] ?? "\n";
  const item = `- [ ] ${entry}`;
  const lines = splitLines(roadmap);
  const heading = lines.findIndex((line) => titleOf(line) === plainTitle(section));
  if (heading === -1) {
    const before = roadmap === "" ? `# Roadmap${eol}` : roadmap;
    const gap = before.endsWith(eol + eol) ? "" : eol.repeat(LINE_END.test(before) ? 1 : 2);
    return `${before}${gap}## ${section}${eol}${eol}${item}${eol}`;
  }

  const at = insertionPoint(lines, heading);
  if (at === lines.length && !LINE_END.test(roadmap)) return roadmap + eol + item;
  const texts = lines.map((line) => line.text);
  return texts.toSpliced(at, 0, item + eol).join("");
}

/** The unticked entries that `matches` accepts, without their line ends. */
export function openRoadmapEntries(roadmap: string, matches: (line: string) => boolean): string[] {
  const open = splitLines(roadmap).filter((line) => isOpenEntry(line, matches));
  return open.map((line) => line.text.trimEnd());
}

/** Ticks each unticked entry that `matches` accepts. */
export function completeRoadmapEntries(
  roadmap: string,
  matches: (line: string) => boolean,
): string {
  const tick = (line: Line): string =>
    isOpenEntry(line, matches) ? line.text.replace(OPEN_ENTRY, "$1[x]") : line.text;
  return splitLines(roadmap).map(tick).join("");
}

function isOpenEntry({ text, inCode }: Line, matches: (line: string) => boolean): boolean {
  return !inCode && OPEN_ENTRY.test(text) && matches(text.trimEnd());
}

function insertionPoint(lines: Line[], heading: number): number {
  const next = lines.findIndex((line, index) => index > heading && titleOf(line) !== undefined);
  const body = lines.slice(heading + 1, next === -1 ? undefined : next);
  const firstItem = body.findIndex((line) => !line.inCode && LIST_ITEM.test(line.text));
  if (firstItem !== -1) return heading + 1 + firstItem;
  const lastText = body.findLastIndex((line) => line.text.trim() !== "");
  return heading + 1 + (lastText === -1 ? Math.min(1, body.length) : lastText + 1);
}

function splitLines(text: string): Line[] {
  const isCode = trackFences();
  const texts: string[] = text.match(/[^\r\n]*(?:\r\n|[\r\n])|[^\r\n]+/g) ?? [];
  return texts.map((line) => ({ text: line, inCode: isCode(line) }));
}

function titleOf({ text, inCode }: Line): string | undefined {
  const title = inCode ? undefined : HEADING.exec(text)?.[1];
  return title === undefined ? undefined : plainTitle(title);
}

/** People decorate headings with emoji, emphasis and capitals. */
function plainTitle(title: string): string {
  return title.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
}
