// Under what some lines of a text stand.
import { linesOf } from "../result/lines.js";
import type { TextResult } from "../result/result.js";
import { trackParents } from "./indentation.js";
import type { Section } from "./section.js";

const MAX_HEADINGS = 3;

export type Heading = Pick<Section, "line" | "title">;

/** For each of these lines, given in order, its nearest headings, the outermost first. */
export function headingsOf(
  { text, structure }: TextResult,
  numbers: readonly number[],
): Heading[][] {
  const { kind, sections } = structure();
  if (kind === "service log") return [];
  return kind === "tree" || (kind === "text" && sections.length === 0)
    ? parentsOf(text, numbers)
    : sectionsOf(sections, numbers);
}

function sectionsOf(sections: readonly Section[], numbers: readonly number[]): Heading[][] {
  let open: Section[] = [];
  let next = 0;
  return numbers.map((number) => {
    for (
      let section = sections[next];
      section && section.line < number;
      section = sections[++next]
    ) {
      if (section.last >= number) open.push(section);
    }
    open = open.filter(({ last }) => last >= number);
    return open.slice(1 - MAX_HEADINGS);
  });
}

function parentsOf(text: string, numbers: readonly number[]): Heading[][] {
  const headings: Heading[][] = [];
  const track = trackParents();
  for (const line of linesOf(text)) {
    if (headings.length === numbers.length) break;
    const parents = track(line);
    while (numbers[headings.length] === line.number) {
      const named = parents.filter(
        (parent) => !/^\s*- generic(?: \[[^\]]*\])*:$/.test(parent.text),
      );
      headings.push(
        named.slice(-MAX_HEADINGS).map((parent) => ({ line: parent.number, title: parent.text })),
      );
    }
  }
  return headings;
}
