// Groups the lines of a log into kinds of message. Lines are of one kind if they have the same words
// once numbers, addresses and paths are masked, or if many of them differ in just one word.
import { linesOf } from "../../result/lines.js";
import { type Entry, entryOf, severityOf } from "./entry.js";
import { errorScore } from "./signals.js";

const MAX_SHAPES = 20_000;
const MAX_BODY = 400;
const MAX_WORDS = 40;
// A word varies if lines that are otherwise the same have this many different ones in its place.
const MIN_VARIANTS = 3;
// A place with more different values than this holds ids or amounts, of which none is rare.
const MAX_VALUES = 24;
const [FEW_VALUES, MAX_SHOWN_VALUE] = [5, 24];

const MASK = "*";
// A value in quotes is one word with its name.
const WORD = /[^\s=]+="[^"]*"\S*|\S+/g;
// A value may be given a second time in brackets, as in `1293 bytes (1.26 KB)`, or may not.
const ASIDE = / \((?:[\d.]+ ?\w{0,3}|[\w-]*\.[\w.-]+)?\)/g;
const MAY_VARY =
  /\d|\w[/\\=@]|[/\\]\w|\w\.\w|^(?:true|false|null|[KMGT]?B|m?s|sec|Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\W*$/;

/** The lines that have something in common: how many there are, and the first. */
export interface Lines {
  count: number;
  line: number;
  entry: Entry;
}

export interface Kind extends Lines {
  /** A word that is not the same in all its lines is `*`, or has that in place of its value. */
  words: string[];
  /** For each word that is masked, its values, unless they are too many. */
  values: (Map<string, Lines> | undefined)[];
  /** By the level, or else by what the message says. */
  severity: number;
  /** The kind that it has become a part of. */
  mergedInto?: Kind;
}

/** `onLine` hears of each line's kind so far, from which `mergedInto` leads to its final one. */
export function kindsIn(
  whole: string,
  onLine?: (entry: Entry, kind: Kind | undefined) => void,
): Kind[] {
  const shapes = new Map<string, Kind>();
  let hasTimes = false;
  for (const { text, number: line } of linesOf(whole)) {
    // In a log with times, an indented line belongs to the one above, as a stack trace does.
    if (
      text.trim() === "" ||
      (hasTimes && /^\s/.test(text) && !/^\s+(?:FATAL|ERROR|PANIC)\b/.test(text))
    ) {
      continue;
    }
    const entry = entryOf(hasTimes ? text.trimStart() : text);
    hasTimes ||= entry.time !== undefined;
    const { words, written } = wordsOf(entry);
    const key = `${entry.level} ${words.join(" ")}`;
    let kind = shapes.get(key);
    if (!kind && (shapes.size < MAX_SHAPES || severityOf(entry.level ?? "") > 0)) {
      const values = words.map(() => new Map());
      kind = { count: 0, line, entry, words, values, severity: severityIn(entry) };
      shapes.set(key, kind);
    }
    onLine?.(entry, kind);
    if (!kind) continue;
    kind.count++;
    for (const [place, value] of written.entries()) {
      addValue(kind, place, value, { count: 1, line, entry });
    }
  }
  return merged([...shapes.values()]).sort((a, b) => a.line - b.line);
}

function wordsOf({ body, cells }: Entry): { words: string[]; written: string[] } {
  const [words, written]: [string[], string[]] = [[], []];
  // The status of a request tells its kind, although it is a number.
  const isAccess = cells?.[0]?.[0] === "ip";
  for (const word of body.slice(0, MAX_BODY).replace(ASIDE, "").match(WORD)?.slice(0, MAX_WORDS) ??
    []) {
    const masked = isAccess || !MAY_VARY.test(word) ? word : mask(word);
    if (masked === MASK && words.at(-1) === MASK && goesOn(word, written.at(-1) ?? "")) {
      written.push(`${written.pop()} ${word}`);
    } else {
      words.push(masked);
      written.push(word);
    }
  }
  return { words, written };
}

/** An amount may have a unit after it in one line and not in the next, and lists differ in length. */
function goesOn(word: string, before: string): boolean {
  const form = word.replace(/-?\d+/g, "0");
  return (
    (/^\w{1,4}\W?$/.test(form) && form === word) ||
    (form !== "0" && before.replace(/-?\d+/g, "0").endsWith(form))
  );
}

function mask(word: string): string {
  const name = /^\W?[A-Za-z_][\w.]*(?:=|[:(](?![/\\\d]))/.exec(word)?.[0];
  if (name && !/\d{2}/.test(name)) return name + MASK;
  // A message may follow an address with no space between them.
  return MASK + (/:[A-Z][a-z]+$/.exec(word)?.[0] ?? "");
}

function severityIn({ level, message, cells }: Entry): number {
  const status = Number(cells?.find(([name]) => name === "status")?.[1]);
  if (level) return severityOf(level);
  if (status >= 400) return status >= 500 ? 2 : 1;
  const score = errorScore(message, "");
  return score >= 8 ? 2 : Number(score >= 2);
}

function addValue({ values }: Kind, place: number, value: string, lines: Lines): void {
  const known = values[place]?.get(value);
  if (known) known.count += lines.count;
  else if ((values[place]?.set(value, lines).size ?? 0) > MAX_VALUES) values[place] = undefined;
}

function merged(shapes: Kind[]): Kind[] {
  let kinds = shapes;
  for (let place = MAX_WORDS - 1; place >= 0; place--) {
    const alike = new Map<string, Kind[]>();
    for (const kind of kinds) {
      const { words, entry, severity } = kind;
      const fixed = words.filter((word, at) => at !== place && word !== MASK);
      if (place >= words.length || fixed.length < 2) continue;
      const key = `${entry.level} ${severity} ${words.with(place, "").join(" ")}`;
      const group = alike.get(key) ?? [];
      alike.set(key, group);
      group.push(kind);
    }
    for (const group of alike.values()) {
      if (group.length >= MIN_VARIANTS) mergeAt(place, group);
    }
    kinds = kinds.filter(({ mergedInto }) => !mergedInto);
  }
  return kinds;
}

function mergeAt(varying: number, [first, ...others]: Kind[]): void {
  if (!first) return;
  first.words[varying] = MASK;
  for (const other of others) {
    other.mergedInto = first;
    first.count += other.count;
    for (const [place, values] of other.values.entries()) {
      if (!values) first.values[place] = undefined;
      for (const [value, lines] of values ?? []) addValue(first, place, value, lines);
    }
  }
}

/**
 * The message, with each word as it was written if it is the same in every line. In a warning or an
 * error, a word that has only a few values is given with their counts.
 */
export function templateOf({ words, values, severity, count }: Kind): string {
  const shown = words.map((word, place) => {
    const counts = [...(values[place] ?? [])].sort(([, a], [, b]) => b.count - a.count);
    if (counts.length === 1) return counts[0]?.[0];
    // Words are causes, and worth giving even if each comes once. Such numbers are only ids.
    const most = counts.some(([value]) => /\d/.test(value))
      ? Math.min(FEW_VALUES, count / 4)
      : FEW_VALUES * 2;
    const isFew = counts.length > 0 && counts.length <= most;
    const isShort = counts.every(([value]) => value.length <= MAX_SHOWN_VALUE);
    if (severity === 0 || !isFew || !isShort) return word;
    return `{${counts.map(([value, lines]) => `${value.replace(/[,;]$/, "")}×${lines.count}`).join(", ")}}`;
  });
  return shown.join(" ");
}
