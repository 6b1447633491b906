// Compares texts by the lines that they share, in any order, so that an edited copy is still known.

// A longer line, such as minified JSON or a paragraph, is compared by its phrases.
const LONG_LINE = 500;
const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

/** How often each line occurs. */
export type Tally = ReadonlyMap<string, number>;

export function tallyOf(texts: readonly string[]): Tally {
  const tally = new Map<string, number>();
  for (const text of texts) {
    // A text may have been shown inside a JSON string, and is then written without the escapes.
    const plain = text.replace(/\\+([nrt]?)/g, (_, letter: string) => ESCAPED[letter] ?? "");
    for (const line of plain.split(/[\r\n]/)) {
      for (const part of line.length > LONG_LINE ? line.split(/[,;。]|\. /) : [line]) {
        const piece = part.trim();
        if (piece) tally.set(piece, (tally.get(piece) ?? 0) + 1);
      }
    }
  }
  return tally;
}

export function without(tally: Tally, other: Tally): Tally {
  const left = [...tally].map(([line, count]) => [line, count - (other.get(line) ?? 0)] as const);
  return new Map(left.filter(([, count]) => count > 0));
}

/** Each line as often as any one of them has it. */
export function union(tallies: Tally[]): Tally {
  const all = new Map<string, number>();
  for (const tally of tallies) {
    for (const [line, count] of tally) all.set(line, Math.max(count, all.get(line) ?? 0));
  }
  return all;
}

/** Each line once, so that what every record of a format repeats counts for little. */
export function distinct(tally: Tally): Tally {
  return new Map([...tally.keys()].map((line) => [line, 1]));
}

/** Whether `holder` has more than half of `part`, and at least `least` characters of it. */
export function holdsMost(holder: Tally, part: Tally, least = 0): boolean {
  let [held, all] = [0, 0];
  for (const [line, count] of part) {
    held += line.length * Math.min(count, holder.get(line) ?? 0);
    all += line.length * count;
  }
  return held >= least && held * 2 > all;
}
