// Rates each line of a build's log by how much it helps to explain the failure.
import { linesOf } from "../../result/lines.js";
import type { Section } from "../section.js";
import { errorScore, isBadExit, isRoutine, visibleText } from "./signals.js";

const LAST_LINES = 2;
const MAX_FAILED_STEPS = 3;
// A line that is worth less than this is left out even if there is room for it.
const LEAST_WORTH = 0.6;
const STRONG = 8;
const RARE_SCORE = 6;

// How much of a line's score reaches the next line on each side. Details follow their error.
const [FADE_AFTER, FADE_BEFORE] = [0.88, 0.6];
// Where no line reports an error, the cause is likely to be somewhere in the last lines before the exit.
const [FADE_BEFORE_EXIT, FADE_BEFORE_EXPLAINED_EXIT] = [0.95, 0.8];

// A line is one of a list if this many begin with the same word, one after another.
const LIST = 6;
// A line's shape is rare if lines of such shapes are no more than this share of the log.
const RARE_SHARE = 0.02;

export interface RatedLine {
  /** Among the lines that are not blank. */
  place: number;
  number: number;
  text: string;
  /** How many times the very same line follows it. */
  repeats: number;
  worth: number;
}

interface Entry extends RatedLine {
  /** What the line itself says of a failure. */
  score: number;
  /** How many lines are the same but for their digits, and how many of them came earlier. */
  shape: { count: number };
  earlier: number;
  isExit: boolean;
  isRoutine: boolean;
}

export function ratedLinesOf(
  log: string,
  steps: readonly Section[],
): { lines: RatedLine[]; failed: Section[] } {
  const entries = entriesOf(log);
  markLists(entries);
  markRare(entries);
  const stepOf = ({ number }: Entry): Section | undefined =>
    steps.findLast(({ line }) => line <= number);
  const exit = entries.find(({ isExit }) => isExit);
  const failure = exit ?? entries.findLast(({ score }) => score >= STRONG);
  const step = failure && stepOf(failure);
  // If a step explains its own failure, then mere hints matter less, and those of earlier steps not at all.
  const explains = ({ number, score, text }: Entry): boolean =>
    score >= STRONG &&
    number > (step?.line ?? 0) &&
    number < (exit?.number ?? Infinity) &&
    !isBadExit(text);
  const isExplained = entries.some(explains);
  for (const entry of isExplained ? entries : []) {
    const isEarlier = entry.number < (step?.line ?? 0);
    if (entry.score < RARE_SCORE) entry.score *= isEarlier ? 0 : 0.6;
    else if (isEarlier) entry.score /= 2;
  }
  rate(entries, isExplained ? FADE_BEFORE_EXPLAINED_EXIT : FADE_BEFORE_EXIT);
  // Some runners go on after a step has failed, and a later one can then fail too. The very last
  // line only sums up the run.
  const failedLater = entries
    .filter(({ isExit, place }) => isExit && place < entries.length - 1)
    .slice(0, MAX_FAILED_STEPS)
    .map(stepOf);
  return {
    lines: entries,
    failed: [...new Set([step, ...failedLater])].flatMap((each) => each ?? []),
  };
}

function entriesOf(log: string): Entry[] {
  const entries: Entry[] = [];
  const shapes = new Map<string, Entry["shape"]>();
  let followsExit = false;
  for (const { text: raw, number } of linesOf(log)) {
    const text = visibleText(raw);
    const previous = entries.at(-1);
    if (text === "") continue;
    if (previous?.text === text) {
      previous.repeats++;
      continue;
    }
    const key = text.slice(0, 120).replace(/ *\d+/g, "0");
    const shape = shapes.get(key) ?? { count: 0 };
    if (shape.count === 0) shapes.set(key, shape);
    const score = errorScore(text, raw);
    // An exit with no error since the last one only sums up the run, and clean-up comes before it.
    const isExit: boolean = isBadExit(text) && !followsExit;
    followsExit = isExit || (followsExit && score < 2);
    const [place, earlier] = [entries.length, shape.count++];
    entries.push({
      place,
      number,
      text,
      repeats: 0,
      worth: 0,
      score,
      shape,
      earlier,
      isExit,
      isRoutine: isRoutine(text),
    });
  }
  return entries;
}

/** A list of files or packages is routine in any language, unless its lines report something. */
function markLists(entries: Entry[]): void {
  let [word, start] = ["", 0];
  for (const { text, place, score } of entries) {
    const own = score > 0 ? "" : (/^ ?\p{L}{3,}|^\/\w+/u.exec(text)?.[0] ?? "");
    if (own !== word || own === "") [word, start] = [own, place];
    const length = place - start + 1;
    for (const entry of length < LIST
      ? []
      : entries.slice(length === LIST ? start : place, place + 1)) {
      entry.isRoutine = true;
    }
  }
}

/** Where nearly all lines are routine or say the same, one that does not is news, whatever its words. */
function markRare(entries: Entry[]): void {
  const rare = entries.filter((entry) => entry.shape.count === 1 && !entry.isRoutine);
  if (
    rare.length > entries.length * RARE_SHARE ||
    entries.some(({ score, text }) => score >= STRONG && !isBadExit(text))
  ) {
    return;
  }
  for (const entry of rare) entry.score = Math.max(entry.score, RARE_SCORE);
}

/** A line is worth showing for what it says, for its neighbours, and for coming shortly before the end. */
function rate(entries: Entry[], fadeBeforeExit: number): void {
  const context = new Float64Array(entries.length);
  let distance = entries.some(({ isExit }) => isExit) ? Infinity : 0;
  let carried = 0;
  for (const entry of entries.toReversed()) {
    distance = entry.isExit ? 0 : distance + 1;
    const nearness = 0.25 + 0.75 / (1 + distance / 150);
    // Many lines of one shape that only hint at trouble, such as by their colour, are a table.
    const isTable = entry.score < RARE_SCORE && entry.shape.count > LIST;
    entry.worth =
      (entry.score * nearness) / Math.sqrt(isTable ? entry.shape.count * LIST : 1 + entry.earlier);
    context[entry.place] = 0.6 * carried + 2.5 * fadeBeforeExit ** distance;
    carried = Math.max(carried, entry.worth) * FADE_BEFORE;
  }
  carried = 0;
  for (const entry of entries) {
    const { place, worth: own, earlier, shape } = entry;
    const around = (context[place] ?? 0) + 0.6 * carried;
    // What follows a step that went well, or the exit, belongs to no error before it.
    carried = entry.isExit
      ? 0
      : Math.max(carried, own) * (entry.isRoutine ? FADE_BEFORE : FADE_AFTER);
    const isNoise = entry.isRoutine || (own === 0 && shape.count > 20 && earlier > 0 && around < 2);
    const worth = own + (isNoise ? 0 : around / (1 + Math.log1p(earlier) / 3));
    entry.worth = place >= entries.length - LAST_LINES ? 1e6 : worth < LEAST_WORTH ? 0 : worth;
  }
}
