// Lines of a text as a search or a comparison lists them, each under its heading.
import { cutToCharacters } from "@mcp-sluice/internal/text";
import type { TextResult } from "../result/result.js";
import { headingsOf } from "../text/headings-of-lines.js";

const MAX_HEADING = 120;

export interface Listed {
  /** Its number in the text. A line with none goes under the heading of the next one that has one. */
  number: number | undefined;
  /** The line as it is listed, with any lines of context round it, of which this many come before. */
  text: string;
  before?: number;
}

/** As in `git grep`, a heading is a line with `=` after its number. None is given twice. */
export function withHeadings(result: TextResult, lines: readonly Listed[]): string[] {
  const numbers = lines.flatMap(({ number }) => number ?? []);
  const headings = headingsOf(result, numbers);
  const given = new Set(numbers);
  const listed: string[] = [];
  let waiting: string[] = [];
  let place = 0;
  for (const { number, text, before = 0 } of lines) {
    waiting.push(text);
    if (number === undefined) continue;
    for (const { line, title } of headings[place++] ?? []) {
      if (!given.has(line) && line < number - before) {
        listed.push(`${line}= ${cutToCharacters(title.trim(), MAX_HEADING)}`);
      }
      given.add(line);
    }
    for (const each of waiting) listed.push(each);
    waiting = [];
  }
  return [...listed, ...waiting];
}
