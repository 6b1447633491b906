import { parsePatch } from "diff";

const CHUNK_LINES = 80;

export interface Line {
  kind: "added" | "removed" | "same";
  text: string;
  old?: number;
  new?: number;
  /** The line on the other side that this one replaces, or is replaced by. */
  partner?: Line;
  lacksNewline?: boolean;
}

/** Lines that are drawn together, once they come near the window. */
export interface Chunk {
  heading?: string;
  lines: Line[];
}

export function chunksOfText(text: string): Chunk[] {
  const rows = text.replace(/\n$/, "").split("\n");
  return chunked(rows.map((row, index) => ({ kind: "same", text: row, new: index + 1 })));
}

export function chunksOfPatch(patch: string): Chunk[] {
  const hunks = parsePatch(patch).flatMap((file) => file.hunks);
  return hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines: rows }) => {
    const lines: Line[] = [];
    let [old, now] = [oldStart, newStart];
    for (const row of rows) {
      const [sign, text, last] = [row.charAt(0), row.slice(1), lines.at(-1)];
      if (sign === "+") lines.push({ kind: "added", text, new: now++ });
      else if (sign === "-") lines.push({ kind: "removed", text, old: old++ });
      else if (sign !== "\\") lines.push({ kind: "same", text, old: old++, new: now++ });
      else if (last) last.lacksNewline = true;
    }
    pairUp(lines);
    const [start, length] = newLines > 0 ? [newStart, newLines] : [oldStart, oldLines];
    return chunked(lines, length > 1 ? `Lines ${start}–${start + length - 1}` : `Line ${start}`);
  });
}

function pairUp(lines: Line[]): void {
  let removed: Line[] = [];
  let taken = 0;
  for (const [index, line] of lines.entries()) {
    if (line.kind !== "added" && lines[index - 1]?.kind !== "removed") [removed, taken] = [[], 0];
    if (line.kind === "same") removed = [];
    else if (line.kind === "removed") removed.push(line);
    else line.partner = removed[taken++];
    if (line.partner) line.partner.partner = line;
  }
}

function chunked(lines: Line[], heading?: string): Chunk[] {
  return Array.from({ length: Math.ceil(lines.length / CHUNK_LINES) }, (_, index) => ({
    heading: index === 0 ? heading : undefined,
    lines: lines.slice(index * CHUNK_LINES, (index + 1) * CHUNK_LINES),
  }));
}

/** The old and the new side of each row. Partners in different chunks each get their own. */
export function sideBySide(lines: Line[]): [Line | undefined, Line | undefined][] {
  const here = new Set(lines);
  return lines.flatMap((line): [Line | undefined, Line | undefined][] => {
    const partner = line.partner && here.has(line.partner) ? line.partner : undefined;
    if (line.kind === "same") return [[line, line]];
    if (line.kind === "removed") return [[line, partner]];
    return partner ? [] : [[undefined, line]];
  });
}
