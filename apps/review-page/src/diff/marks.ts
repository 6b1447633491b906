// Which stretches of a line differ from its partner, are spelt out, or can be folded away.
import { diffChars, diffWordsWithSpace } from "diff";
import { SPELT_OUT, visible } from "../visible.js";
import { MAX_LINE_CHARACTERS, type Piece } from "./colour.js";
import type { Line } from "./lines.js";

const MAX_CHANGED_WORDS = 30;
const MAX_CHANGED_CHARACTERS = 100;
const KEPT_BESIDE_FOLD = 60;

export interface Mark {
  start: number;
  end: number;
  name: "word" | "sign" | "fold";
}

export function marksOf(line: Line): Mark[] {
  const text = visible(line.text);
  const isLong = text.length > MAX_LINE_CHARACTERS;
  const other = line.partner && visible(line.partner.text);
  const changed =
    other === undefined ? [] : (isLong ? changedCharacters : changedWords)(other, text);
  if (isLong) {
    // Only what the other side has too is folded, so a fold never hides a change.
    const hasOtherSide = other !== undefined || (line.kind === "same" && line.old !== undefined);
    return hasOtherSide ? [...changed, ...foldsBetween(changed, text)] : [];
  }
  const signs = [...text.matchAll(SPELT_OUT)].map(
    ({ index, 0: sign }): Mark => ({ start: index, end: index + sign.length, name: "sign" }),
  );
  return [...changed, ...signs];
}

function changedWords(other: string, text: string): Mark[] {
  const parts = diffWordsWithSpace(other, text, { maxEditLength: MAX_CHANGED_WORDS }) ?? [];
  const sharesWords = parts.some(({ added, removed, value }) => !added && !removed && value.trim());
  return sharesWords ? marksFor(parts, 0) : [];
}

function changedCharacters(other: string, text: string): Mark[] {
  const [old, now] = [Array.from(other), Array.from(text)];
  const most = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === now[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const middleOf = (all: string[]): string => all.slice(head, all.length - tail).join("");
  const parts = diffChars(middleOf(old), middleOf(now), { maxEditLength: MAX_CHANGED_CHARACTERS });
  const whole = { added: true, removed: false, value: middleOf(now) };
  return marksFor(parts ?? [whole], now.slice(0, head).join("").length);
}

/** What only the other side has leaves an empty mark, so that its place is not folded away. */
function marksFor(
  parts: { added: boolean; removed: boolean; value: string }[],
  at: number,
): Mark[] {
  let end = at;
  return parts.flatMap(({ added, removed, value }): Mark[] => {
    const start = end;
    if (!removed) end += value.length;
    return added || removed ? [{ start, end, name: "word" }] : [];
  });
}

function foldsBetween(changed: Mark[], text: string): Mark[] {
  return [{ end: 0 }, ...changed]
    .map(
      ({ end }, index): Mark => ({
        start: end + KEPT_BESIDE_FOLD,
        end: (changed[index]?.start ?? text.length) - KEPT_BESIDE_FOLD,
        name: "fold",
      }),
    )
    .filter(({ start, end }) => end - start > KEPT_BESIDE_FOLD);
}

/** Cuts the pieces where marks begin and end, and gives each part the names of those over it. */
export function marked(pieces: Piece[], marks: Mark[]): Piece[] {
  const edges = [...new Set(marks.flatMap(({ start, end }) => [start, end]))].sort((a, b) => a - b);
  let next = 0;
  return pieces.flatMap(({ text, classes }) => {
    const offset = next;
    next += text.length;
    const cuts = [offset, ...edges.filter((edge) => edge > offset && edge < next)];
    return cuts.map((from, index) => {
      const to = cuts[index + 1] ?? next;
      const over = marks.filter(({ start, end }) => start <= from && to <= end);
      const names = [classes, ...over.map(({ name }) => name)];
      return { text: text.slice(from - offset, to - offset), classes: names.join(" ").trim() };
    });
  });
}
