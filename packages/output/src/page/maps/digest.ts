// Chooses the lines of a log that explain its failure.
import { type Budget, fullness } from "../../contract/budget.js";
import { linesOf } from "../../result/lines.js";
import { errorScore, isBadExit, isRoutine, visibleText } from "./log-line.js";
import { isWorthQuoting, quoted } from "./quote.js";

const LAST_LINES = 3;
const MAX_SHOWN_LENGTH = 500;
const MAX_CANDIDATES = 2000;

// How much of a line's score reaches the next line on each side. Details follow their error.
const [FADE_AFTER, FADE_BEFORE] = [0.88, 0.6];
const FADE_BEFORE_EXIT = 0.96;

interface Entry {
  number: number;
  text: string;
  score: number;
  /** How many earlier lines were the same but for their digits. */
  earlier: number;
  /** How many times the very same line follows it. */
  repeats: number;
  isExit: boolean;
  isRoutine: boolean;
}

/** Returns a function that gives the digest for a budget, since a page may be tried with several. */
export function digestOf(log: string): (budget: Budget) => string[] {
  const entries = entriesOf(log);
  const worth = worthOf(entries);
  const isLast = (index: number): boolean => index >= entries.length - LAST_LINES;
  const rate = (index: number): number =>
    isLast(index)
      ? 1e6 + index
      : (worth[index] ?? 0) / Math.sqrt(40 + (entries[index]?.text.length ?? 0));
  const rates = Float64Array.from(entries, (_, index) => rate(index));
  const ranked: number[] = [];
  const rank = (): void => {
    ranked.sort((a, b) => (rates[b] ?? 0) - (rates[a] ?? 0) || b - a).splice(MAX_CANDIDATES);
  };
  // The best lines so far are ranked now and then, since sorting a million at once takes too long.
  for (const index of rates.keys()) {
    if ((rates[index] ?? 0) > 0 && ranked.push(index) === 4 * MAX_CANDIDATES) rank();
  }
  rank();

  return (budget) => {
    const chosen = new Map<number, string>();
    const shown = new Set<string>();
    let used = 0;
    for (const index of ranked) {
      const entry = entries[index];
      if (!entry || (shown.has(entry.text) && !isLast(index))) continue;
      const folded = entry.repeats > 0 ? `\n… and ${entry.repeats} more times` : "";
      const line = quoted(`${entry.number}|`, entry.text, MAX_SHOWN_LENGTH) + folded;
      const gaps = 1 - Number(chosen.has(index - 1)) - Number(chosen.has(index + 1));
      const cost = fullness(budget, [`${line}\n`]) + gaps * fullness(budget, ["…\n"]);
      if (used + cost > 1) continue;
      used += cost;
      chosen.set(index, line);
      shown.add(entry.text);
    }
    const inOrder = [...chosen].sort(([a], [b]) => a - b);
    return inOrder.flatMap(([index, line]) =>
      index === 0 || chosen.has(index - 1) ? [line] : ["…", line],
    );
  };
}

function entriesOf(log: string): Entry[] {
  const entries: Entry[] = [];
  const shapes = new Map<string, number>();
  let followsExit = false;
  for (const { text: raw, number } of linesOf(log)) {
    const text = visibleText(raw);
    const previous = entries.at(-1);
    if (!isWorthQuoting(text)) continue;
    if (previous?.text === text) {
      previous.repeats++;
      continue;
    }
    const shape = text.slice(0, 120).replace(/\d+/g, "0");
    const earlier = shapes.get(shape) ?? 0;
    shapes.set(shape, earlier + 1);
    const score = errorScore(text, raw);
    // An exit with no error since the last one only sums up the run, and clean-up comes before it.
    const isExit: boolean = isBadExit(text) && !followsExit;
    followsExit = isExit || (followsExit && score < 2);
    entries.push({ number, text, score, earlier, repeats: 0, isExit, isRoutine: isRoutine(text) });
  }
  return entries;
}

/** A line is worth showing for what it says, for its neighbours, and for being near the end. */
function worthOf(entries: Entry[]): Float64Array {
  // What fails a run comes shortly before a bad exit, or else before the end of the log.
  const nearness = new Float64Array(entries.length);
  const beforeExit = new Float64Array(entries.length);
  const hasExit = entries.some(({ isExit }) => isExit);
  for (
    let index = entries.length - 1, distance = hasExit ? Infinity : 0;
    index >= 0;
    index--, distance++
  ) {
    if (entries[index]?.isExit) distance = 0;
    nearness[index] = 0.25 + 0.75 / (1 + distance / 150);
    beforeExit[index] = 2.5 * FADE_BEFORE_EXIT ** distance;
  }
  const own = Float64Array.from(
    entries,
    ({ score, earlier }, index) => (score * (nearness[index] ?? 0)) / Math.sqrt(1 + earlier),
  );

  const spread = new Float64Array(entries.length);
  for (let index = 0, carried = 0; index < entries.length; index++) {
    spread[index] = carried;
    carried = Math.max(carried, own[index] ?? 0) * FADE_AFTER;
  }
  for (let index = entries.length - 1, carried = 0; index >= 0; index--) {
    spread[index] = Math.max(spread[index] ?? 0, carried);
    carried = Math.max(carried, own[index] ?? 0) * FADE_BEFORE;
  }
  return Float64Array.from(entries, (entry, index) => {
    // Of a run of steps that went well, only the two ends tell where a failure lies.
    if (entry.isRoutine && entries[index - 1]?.isRoutine && entries[index + 1]?.isRoutine) {
      return own[index] ?? 0;
    }
    const tail = 1.5 * 0.9 ** (entries.length - 1 - index);
    const context = 0.6 * (spread[index] ?? 0) + (beforeExit[index] ?? 0) + tail;
    return (
      (own[index] ?? 0) + context / (1 + Math.log1p(entry.earlier) / 3) / (entry.isRoutine ? 4 : 1)
    );
  });
}
