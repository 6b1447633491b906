// Prepares a file for finding definitions and uses. Nesting is read from indentation, which works
// in any language.
import { withoutComments } from "./comments.js";
import { type Family, familyOf, indentOf } from "./languages.js";

export interface Code {
  family: Family;
  /** The file's lines, without their comments. */
  lines: readonly string[];
  /** For each line, the one that opens the block round it, or -1. */
  parents: Int32Array;
}

// A blank line, a lone brace, a C directive or a C++ access label is never the head of a block.
const NO_OPENER = /^\s*(?:$|[{#]|(?:public|private|protected):)/;
const WRAPS = /(?:[(<]|\([^()]*\{)\s*$/;
/** No pattern looks further into a line than this. */
export const MAX_LINE = 240;

export function codeOf(path: string, text: readonly string[]): Code {
  const lines = withoutComments(path, text);
  const parents = new Int32Array(lines.length);
  let last = -1;
  for (const [index, line] of lines.entries()) {
    let parent = last;
    const indent = line.trim() === "" ? Infinity : indentOf(line);
    while (parent >= 0 && indentOf(lines[parent] ?? "") >= indent) parent = parents[parent] ?? -1;
    parents[index] = parent;
    if (!NO_OPENER.test(line)) last = index;
  }
  return { family: familyOf(path), lines, parents };
}

/** The line, and then each line that opens a block round it. */
export function* withParents({ lines, parents }: Code, line: number): Generator<string> {
  for (let at = line; at >= 0; at = parents[at] ?? -1) yield lines[at] ?? "";
}

/** A line whose parameters are on the lines below it, joined to the line that closes them. */
export function unwrapped({ lines }: Code, line: number): string {
  let text = lines[line] ?? "";
  const indent = indentOf(text);
  const isOpen = (start: string): boolean => start.length < MAX_LINE && WRAPS.test(start);
  for (let at = line + 1; at < lines.length && isOpen(text); at++) {
    const next = lines[at] ?? "";
    if (next.trim() === "" || indentOf(next) > indent) continue;
    if (!/^\s*[)}>]/.test(next)) break;
    text = text.trimEnd() + next.trim();
  }
  return text;
}
