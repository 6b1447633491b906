// The lines in which two texts differ.
import { onFirstUse } from "../contract/library.js";
import { type Meter, NeedsChild } from "../contract/meter.js";

// A browser's snapshot numbers its elements anew, so that one new element would change every line.
const REFERENCE = / ?\[ref=(?:f\d+)?e\d+\]|\buid=\d+_\d+ ?/g;

const library = /* @__PURE__ */ onFirstUse(() => import("diff"));

interface ChangedLine {
  sign: "+" | "-";
  /** In the text that has it. */
  number: number;
  text: string;
  /** How many changed lines of the same sign come directly before it. */
  place: number;
  /** The line of the other text that stands in its place. */
  counterpart: string | undefined;
}

export interface LineChanges {
  lines: ChangedLine[];
  /** Lines that count as the same have other references to elements. */
  hasNewReferences: boolean;
  /** One has more CRLF line ends than its changed lines account for. */
  hasNewLineEnds: boolean;
}

/** Undefined if more than `maxMoves` lines that both texts have would have to be added or removed. */
export function compareLines(
  before: string,
  after: string,
  maxMoves: number,
  { deadline }: Meter,
): LineChanges | undefined {
  const { diffArrays } = library();
  const [from, to] = [before.split(/\r?\n/), after.split(/\r?\n/)];
  const [fromKeys = [], toKeys = []] = [from, to].map((lines) =>
    lines.map((line) => line.replace(REFERENCE, "")),
  );
  // A line that only one text has is surely a change, and leaving those out makes the search short.
  const shared = (keys: string[], others: string[]): number[] => {
    const known = new Set(others);
    return keys.flatMap((key, place) => (known.has(key) ? place : []));
  };
  const [fromShared, toShared] = [shared(fromKeys, toKeys), shared(toKeys, fromKeys)];
  const runs = diffArrays(fromShared, toShared, {
    comparator: (left, right) => fromKeys[left] === toKeys[right],
    maxEditLength: maxMoves,
    timeout: deadline - performance.now(),
  });
  if (!runs && performance.now() >= deadline - 1) throw new NeedsChild();
  if (!runs) return undefined;

  const changes: LineChanges = { lines: [], hasNewReferences: false, hasNewLineEnds: false };
  const list = (
    sign: ChangedLine["sign"],
    start: number,
    lines: string[],
    others: string[],
  ): void => {
    for (const [place, text] of lines.entries()) {
      changes.lines.push({
        sign,
        number: start + place + 1,
        text,
        place,
        counterpart: others[place],
      });
    }
  };
  let [left, right, fromNext, toNext] = [0, 0, 0, 0];
  const reach = (fromAt: number, toAt: number): void => {
    const [gone, come] = [from.slice(fromNext, fromAt), to.slice(toNext, toAt)];
    list("-", fromNext, gone, come);
    list("+", toNext, come, gone);
    changes.hasNewReferences ||= from[fromAt] !== to[toAt];
    [fromNext, toNext] = [fromAt + 1, toAt + 1];
  };
  for (const { added, removed, count } of runs) {
    if (added) right += count;
    else if (removed) left += count;
    else {
      for (let step = 0; step < count; step++) {
        reach(fromShared[left++] ?? 0, toShared[right++] ?? 0);
      }
    }
  }
  reach(from.length, to.length);
  const [fromEnds = 0, toEnds = 0] = [before, after].map((text) => text.split("\r\n").length);
  changes.hasNewLineEnds = Math.abs(fromEnds - toEnds) > changes.lines.length;
  return changes;
}

/** Such as "2 lines added and 1 removed". */
export function countChangedLines({
  lines,
  hasNewReferences,
  hasNewLineEnds,
}: LineChanges): string {
  const added = lines.filter(({ sign }) => sign === "+").length;
  const counts = `${added} ${added === 1 ? "line" : "lines"} added and ${lines.length - added} removed`;
  return `${counts}${hasNewReferences ? ", and other elements have new refs" : ""}${hasNewLineEnds ? ", and the line ends differ" : ""}`;
}
