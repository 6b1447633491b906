/** A named part of a text. Sections are listed in the order of their first lines, and may nest. */
export interface Section {
  /** What a caller asks for. */
  name: string;
  /** What a map or a search shows. */
  title: string;
  /** The numbers of the line that names it, and of its first and its last line. */
  line: number;
  first: number;
  last: number;
  /** When a map has no room for all, it shows those of the lowest rank. */
  rank: number;
}

/** Ends each section before the next one whose rank is no deeper. */
export function endAtNextPeer(sections: Section[], lastLine: number): Section[] {
  const open: Section[] = [];
  for (const section of sections) {
    while ((open.at(-1)?.rank ?? -1) >= section.rank) {
      const ended = open.pop();
      if (ended) ended.last = section.first - 1;
    }
    section.last = lastLine;
    open.push(section);
  }
  return sections;
}
