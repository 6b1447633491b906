// The steps of a build, as its runner marks them.
import { linesOf } from "../../result/lines.js";
import { endAtNextPeer, type Section } from "../section.js";
import { visibleText } from "./signals.js";

const MAX_LINE = 300;

// The first of these that a log has divides it, so a command that a step prints starts no new one.
const MARKS = [
  /^(?:##\[group\]|::group::)(Run .+)/,
  /^(?:##\[group\]|::group::|##\[section\]Starting: )(.+)/,
  /^\[Pipeline\] \{ \((.+)\)$/,
  /^\$ (.+)/,
  /^(?:Step \d+\/\d+ : |#\d+ (?=\[[^\]]*\d+\/\d+\]))(.+)/,
  /^(?:> Task |\[INFO\] --- )(.+?)(?: ---)?$/,
];

export function stepsIn(whole: string, lastLine: number): Section[] {
  const found = MARKS.map((): Section[] => []);
  for (const { text: raw, number } of linesOf(whole)) {
    if (!/[#$>[:]/.test(raw)) continue;
    const text = visibleText(raw).slice(0, MAX_LINE);
    MARKS.forEach((mark, place) => {
      const name = mark.exec(text)?.[1];
      if (name) {
        found[place]?.push({
          name,
          title: name,
          line: number,
          first: number,
          last: number,
          rank: 0,
        });
      }
    });
  }
  return endAtNextPeer(found.find((steps) => steps.length > 0) ?? [], lastLine);
}
