// Edits of one roadmap entry. Every other line stays exactly as it was.
import { trackFences } from "../text/markdown.js";

const HEADING = /^ {0,3}#{1,6}[ \t]+(.*)/;
const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\r?\n(?!\s*\n)[^]*?\n(?:\1|\.\.\.)[ \t]*(?:\r?\n|$)/;
const LIST_ITEM = /^(?:[-*+]|\d+[.)])[ \t]/;
const LINE_END = /[\r\n]$/;
const OPEN_ENTRY = /^(\s*(?:[-*+]|\d+[.)])[ \t]+)\[ \]/;

/** A line that the failure handler wrote, open or completed. The group is its incident's id. */
export const BLOCKER_LINE = /^- \[[ xX]\] FIX-ASAP ([\da-f]{10}):/;

interface Line {
  /** With its line end. */
  text: string;
  /** It is code, a comment or front matter, and so neither a heading nor an entry. */
  isHidden: boolean;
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

function isOpenEntry({ text, isHidden }: Line, matches: (line: string) => boolean): boolean {
  return !isHidden && OPEN_ENTRY.test(text) && matches(text.trimEnd());
}

function insertionPoint(lines: Line[], heading: number): number {
  const next = lines.findIndex((line, index) => index > heading && titleOf(line) !== undefined);
  const body = lines.slice(heading + 1, next === -1 ? undefined : next);
  const firstItem = body.findIndex((line) => !line.isHidden && LIST_ITEM.test(line.text));
  if (firstItem !== -1) return heading + 1 + firstItem;
  const lastText = body.findLastIndex((line) => line.text.trim() !== "");
  return heading + 1 + (lastText === -1 ? Math.min(1, body.length) : lastText + 1);
}

function splitLines(text: string): Line[] {
  const isCode = trackFences();
  const texts: string[] = text.match(/[^\r\n]*(?:\r\n|[\r\n])|[^\r\n]+/g) ?? [];
  const frontMatter = FRONT_MATTER.exec(text)?.[0].length ?? 0;
  const lastCommentEnd = text.lastIndexOf("-->");
  let [offset, hiddenUntil] = [0, frontMatter];
  return texts.map((line) => {
    const isHidden = offset < hiddenUntil || isCode(line);
    const opening = isHidden ? -1 : withoutCodeSpans(line).lastIndexOf("<!--");
    if (opening !== -1 && offset + opening < lastCommentEnd) {
      hiddenUntil = text.indexOf("-->", offset + opening) + "-->".length;
    }
    offset += line.length;
    return { text: line, isHidden };
  });
}

function withoutCodeSpans(line: string): string {
  return line.replace(/`[^`]*`/g, (span) => " ".repeat(span.length));
}

function titleOf({ text, isHidden }: Line): string | undefined {
  const title = isHidden ? undefined : HEADING.exec(text)?.[1];
  return title === undefined ? undefined : plainTitle(title);
}

/**
 * People decorate headings with emoji, emphasis and capitals. What stands between two digits, and
 * the signs of a name such as C# or C++, are no decoration.
 */
function plainTitle(title: string): string {
  const words = title.replace(/<!--.*?-->|\\/g, "").toLowerCase();
  const spaced = words.replace(/(?<=\p{N})[^\p{L}\p{N}]+(?=\p{N})/gu, ".");
  const kept = spaced.match(/[\p{L}\p{N}][#+]*|(?<=\p{N})\.(?=\p{N})/gu);
  return kept?.join("") ?? words.trim();
}
