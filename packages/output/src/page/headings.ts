import { cutToCharacters, trackFences } from "@mcp-sluice/internal/text";

const MAX_TITLE = 80;

// A code fence, a markdown heading, or the start of a file in a diff.
const LANDMARK = /(?<=^|\n)(?:`{3,}|~{3,}|(#{1,6}) +\S|diff --git )[^\r\n]*/g;

/** "offset title" for each heading. The deepest levels are left out until the rest `fit`. */
export function headings(text: string, fit: (lines: string[]) => boolean): string[] {
  const found: { level: number; line: string }[] = [];
  const isCode = trackFences();
  let offset = 0;
  let counted = 0;

  for (const { 0: line, 1: hashes = "#", index } of text.matchAll(LANDMARK)) {
    if (isCode(line)) continue;
    offset += Buffer.byteLength(text.slice(counted, index));
    counted = index;
    found.push({ level: hashes.length, line: `${offset} ${cutToCharacters(line, MAX_TITLE)}` });
  }

  let lines: string[] = [];
  for (let level = 6; level >= 1; level--) {
    const upToLevel = found.filter((heading) => heading.level <= level).map(({ line }) => line);
    // One title for the whole document is no help in finding a place in it.
    if (lines.length > 0 && upToLevel.length < 2) break;
    lines = upToLevel;
    if (fit(lines)) break;
  }
  return lines;
}
