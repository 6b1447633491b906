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
  const underlines: string[] = [];
  let [previous, overlined, lastLine, isInFrontMatter] = ["", 0, 0, false];
  for (const { text, number } of linesOf(whole)) {
    lastLine = number;
    if (isInFrontMatter || (number === 1 && /^---\r?\n[\w-]+:/.test(whole))) {
      isInFrontMatter = number === 1 || text !== "---";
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
    const hashes =
      isProse && text.length <= MAX_LINE ? /^#{1,6}(?= +\S)/.exec(text)?.[0] : undefined;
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
    previous = mayBeTitle && /^\S/.test(text) ? text : "";
  }
  return endAtNextPeer(found, lastLine);
}
