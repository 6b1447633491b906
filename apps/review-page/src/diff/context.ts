// The unchanged lines round the hunks: those that are open, and the gaps that are not.
import type { Location } from "@mcp-sluice/tools-review/private";
import { type Chunk, chunked, covers, type Hunk, type Line } from "./lines.js";

const HUNK_CONTEXT = 3;

/** Lines that are not shown, counted after the change. */
export interface Gap {
  key: string;
  first: number;
  /** Unknown for the gap at the end of a file that has not been loaded. */
  last?: number;
  isAtEnd: boolean;
}

export type Block = Chunk | Gap;

/** `rows` is the whole file after the change, once it has been loaded. */
export function withContext(hunks: Hunk[], rows: string[] | undefined, open: Location[]): Block[] {
  const between = (from: Hunk["end"], next: Hunk | undefined): Block[] => {
    const isAtEnd = next === undefined;
    if (!rows) {
      const last = next && next.start.new - 1;
      const hasLines = last === undefined ? mayGoOn(hunks.at(-1)) : last >= from.new;
      return hasLines ? [{ key: `gap ${from.new}`, first: from.new, last, isAtEnd }] : [];
    }
    const lines = rows
      .slice(from.new - 1, next && next.start.new - 1)
      .map((text, n): Line => ({ kind: "same", text, old: from.old + n, new: from.new + n }));
    const runs = runsOf(lines, (line) => open.some((location) => covers(location, line)));
    return runs.flatMap(({ isOpen, run }, index): Block[] => {
      if (isOpen) return chunked(run, false);
      const first = run[0]?.new ?? 0;
      const last = first + run.length - 1;
      return [{ key: `gap ${first}`, first, last, isAtEnd: isAtEnd && index === runs.length - 1 }];
    });
  };
  return [{ end: { old: 1, new: 1 }, chunks: [] }, ...hunks].flatMap(({ end, chunks }, index) => [
    ...chunks,
    ...between(end, hunks[index]),
  ]);
}

/** A hunk has less than its full context after it only at the end of the file. */
function mayGoOn(hunk: Hunk | undefined): boolean {
  const tail = hunk?.chunks.flatMap(({ lines }) => lines).slice(-HUNK_CONTEXT) ?? [];
  return tail.every(({ kind, lacksNewline }) => kind === "same" && !lacksNewline);
}

function runsOf(lines: Line[], test: (line: Line) => boolean): { isOpen: boolean; run: Line[] }[] {
  const runs: { isOpen: boolean; run: Line[] }[] = [];
  for (const line of lines) {
    const [isOpen, last] = [test(line), runs.at(-1)];
    if (last?.isOpen === isOpen) last.run.push(line);
    else runs.push({ isOpen, run: [line] });
  }
  return runs;
}

/** What must be opened so that these places can be seen, with a few lines round each. */
export function contextFor(places: Location[], hunks: Hunk[]): Location[] {
  return places.flatMap(({ side, startLine, endLine }) => {
    const first = startLine || endLine;
    if (!first) return [];
    const [last, own] = [endLine || first, side ?? "new"];
    if (hunks.some(({ start, end }) => start[own] <= first && last < end[own])) return [];
    return { side, startLine: Math.max(1, first - HUNK_CONTEXT), endLine: last + HUNK_CONTEXT };
  });
}
