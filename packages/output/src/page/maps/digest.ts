// The map of a build's log: the lines that explain its failure, as many as fit.
import { fullness, less } from "../../contract/budget.js";
import { type RatedLine, ratedLinesOf } from "../../text/logs/failure.js";
import type { Section } from "../../text/section.js";
import type { Mapped } from "./drawing.js";
import { quoted } from "./quote.js";

const MAX_SHOWN_LENGTH = 500;
const MAX_STEP_NAME = 80;
const MAX_CANDIDATES = 2000;

export function digestOf(log: string, steps: readonly Section[]): Mapped {
  const { lines, failed } = ratedLinesOf(log, steps);
  // A long line has to be worth more, since it takes the room of several.
  const rate = ({ worth, text }: RatedLine): number =>
    worth / Math.sqrt(40 + Math.min(text.length, MAX_SHOWN_LENGTH));
  const ranked: RatedLine[] = [];
  const rank = (): void => {
    ranked.sort((a, b) => rate(b) - rate(a) || b.number - a.number).splice(MAX_CANDIDATES);
  };
  // The best lines so far are ranked now and then, since sorting a million at once takes too long.
  for (const line of lines) if (line.worth > 0 && ranked.push(line) === 4 * MAX_CANDIDATES) rank();
  rank();

  return (title) => (usual) => {
    const opening = [
      `${title} Digest, with the number at which each run of lines starts:`,
      ...failed.map(({ line, name }) =>
        quoted(`It fails in the step at line ${line}:`, name, MAX_STEP_NAME),
      ),
    ];
    const budget = less(usual, opening);
    const chosen = new Map<number, { number: number; text: string }>();
    const shown = new Set<string>();
    let used = 0;
    for (const { place, number, text: whole, repeats } of ranked) {
      if (shown.has(whole)) continue;
      const folded = repeats > 0 ? `\n… and ${repeats} more times` : "";
      const text = quoted("|", whole.replace(/(?<=\S)[ \t]{2,}/g, " "), MAX_SHOWN_LENGTH) + folded;
      const newRuns = 1 - Number(chosen.has(place - 1)) - Number(chosen.has(place + 1));
      const cost = fullness(budget, [`${text}\n`]) + newRuns * fullness(budget, [String(number)]);
      if (used + cost > 1) continue;
      used += cost;
      chosen.set(place, { number, text });
      shown.add(whole);
    }
    const inOrder = [...chosen].sort(([a], [b]) => a - b);
    return [
      ...opening,
      ...inOrder.map(([place, { number, text }]) => (chosen.has(place - 1) ? text : number + text)),
    ];
  };
}
