// The headings of markdown, reStructuredText and the like.
import { trackFences } from "@mcp-sluice/internal/text";
import { linesOf } from "../result/lines.js";
import { endAtNextPeer, type Section } from "./section.js";

const MAX_UNDERLINED_TITLE = 100;
const UNDERLINE = /^([-=~^*"+])\1{2,}\s*$/;
// On a far longer line, these patterns would be slow or run out of stack.
const MAX_LINE = 1000;

export function headingsIn(whole: string): Section[] {
  const found: Section[] = [];
  const isCode = trackFences();
  // As in reStructuredText, each character that underlines gets the next level when it first appears.
  // In markdown, the levels of the two that it knows are fixed.
  const underlines = /^#{1,6} \S/m.test(whole) && !/^\.\. \w/m.test(whole) ? ["=", "-"] : [];
  let [previous, overlined, lastLine] = ["", 0, 0];
  let endOfAside = /^---\r?\n[\w-]+:/.test(whole) ? /^---$/ : undefined;
  for (const { text, number } of linesOf(whole)) {
    lastLine = number;
    // Front matter and comments hold no headings.
    if (endOfAside) {
      if (number > 1 && endOfAside.test(text)) endOfAside = undefined;
      continue;
    }
    const underline = text.length <= MAX_LINE ? UNDERLINE.exec(text)?.[1] : undefined;
    if (underline && previous && text.length * 2 >= previous.length) {
      if (!underlines.includes(underline)) underlines.push(underline);
      const [line, rank] = [number - 1, underlines.indexOf(underline) + 1];
      const first = overlined === line ? line - 1 : line;
      found.push({ name: previous.trim(), title: previous, line, first, last: line, rank });
      previous = "";
      continue;
    }
    if (underline) overlined = number + 1;
    const isProse = !isCode(text);
    if (isProse && text.startsWith("<!--") && !text.includes("-->")) endOfAside = /-->/;
    const hashes =
      isProse && text.length <= MAX_LINE ? /^#{1,6}(?= +\S|$)/.exec(text)?.[0] : undefined;
    if (hashes) {
      const name = text.slice(hashes.length).trim();
      found.push({
        name,
        title: text,
        line: number,
        first: number,
        last: number,
        rank: hashes.length,
      });
    }
    const mayBeTitle = isProse && !hashes && !underline && text.length <= MAX_UNDERLINED_TITLE;
    previous = mayBeTitle && /^(?![-*+] )\S/.test(text) ? text : "";
  }
  const isComment = (each: Section, place: number): boolean =>
    each.name === "" ||
    [found[place - 1], found[place + 1]].some((other) => areComments(each, other));
  return endAtNextPeer(
    found.filter((each, place) => !isComment(each, place)),
    lastLine,
  );
}

/** In a script, lines with one `#` follow each other directly, which titles do not. */
function areComments(one: Section, other: Section | undefined): boolean {
  if (!other || Math.abs(one.line - other.line) !== 1 || one.name === other.name) return false;
  return [one, other].every(({ title }) => /^#(?!#)/.test(title));
}
