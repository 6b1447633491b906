// Where the lines of one text are in another.
import { lineAt } from "@mcp-sluice/internal/text";
import { diffArrays } from "diff";

/** The first and the last line, counted from 1. */
export type Span = [first: number, last: number];

/** Either the same lines, or the last line of what now stands in their place. */
export type Found = { span: Span } | { near: number };

export function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\n$/, "").split("\n");
}

export function lineMap(from: string, to: string, timeoutMs: number): (span: Span) => Found {
  const [before, after] = [linesOf(from), linesOf(to)];
  const kept = keptLines(before, after, timeoutMs);
  return ([first, last]) => {
    const block = before.slice(first - 1, last);
    const start = kept.get(first);
    const stays = start !== undefined && block.every((line, n) => after[start - 1 + n] === line);
    const now = stays ? start : movedTo(block.join("\n"), from, to);
    if (now !== undefined && last <= before.length) return { span: [now, now + last - first] };
    const next = [...kept].find(([line]) => line > last)?.[1] ?? after.length + 1;
    const previous = [...kept].findLast(([line]) => line < first) ?? [0, 0];
    return { near: Math.max(1, Math.min(next - 1, previous[1] + last - previous[0])) };
  };
}

/** The new number of each line that a diff leaves in place. It is empty if time runs out. */
function keptLines(before: string[], after: string[], timeout: number): Map<number, number> {
  // A line that only one side has can match nothing, and without those a rewrite is quick to diff.
  const [old, now] = [sharedLines(before, after), sharedLines(after, before)];
  const parts = diffArrays(old, now, { comparator: (a, b) => a.text === b.text, timeout }) ?? [];
  const kept = new Map<number, number>();
  let index = 0;
  for (const { added, removed, value } of parts) {
    if (added) continue;
    for (const { number } of value) {
      const source = old[index++];
      if (source && !removed) kept.set(source.number, number);
    }
  }
  return kept;
}

function sharedLines(lines: string[], others: string[]): { text: string; number: number }[] {
  const known = new Set(others);
  return lines.flatMap((text, index) => (known.has(text) ? { text, number: index + 1 } : []));
}

/** A diff sees moved lines as removed. They can be trusted only if each text has them once. */
function movedTo(block: string, from: string, to: string): number | undefined {
  const soleLineIn = (text: string): number | undefined => {
    const [whole, part] = [`\n${text}\n`, `\n${block}\n`];
    const at = whole.indexOf(part);
    return at >= 0 && !whole.includes(part, at + 1) ? lineAt(whole, at) : undefined;
  };
  return /[\p{L}\p{N}]/u.test(block) && soleLineIn(from) ? soleLineIn(to) : undefined;
}
