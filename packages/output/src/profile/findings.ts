// What stands out at a place. The first answer and the statistics both report these.
import { isIdName } from "./paths.js";
import { isWord, soundsAlarm } from "./strangers.js";
import type { Label, Place, Seen } from "./tally.js";

// Something is rare if it was seen this many times less often than its kind usually is.
const RARE = 10;
const FAR_OUT = 8;
const SHORT_LIST = 6;
const FEW_STRANGERS = 10;

const NOT_AN_AMOUNT =
  /(?:^|[\W_])(?:year|lat|lon|lng|latitude|longitude|coordinates|zip|port|status|line)$/i;
// Larger numbers are nearly always times or ids.
const MAX_SMALLEST_AMOUNT = 1e9;

export interface Counted extends Seen {
  value: Label | number | bigint;
}

export function typesAt({ types }: Place): [string, Seen][] {
  return Object.entries(types).filter(([, { count }]) => count > 0);
}

/** The commonest first. Of two with the same count, the one that came first stays ahead. */
export function byCount(counts: Map<Counted["value"], Seen> | undefined): Counted[] {
  return Array.from(counts ?? [], ([value, { count, row }]) => ({ value, count, row })).sort(
    (a, b) => b.count - a.count,
  );
}

export function isRare(count: number, usual: number): boolean {
  return count > 0 && count * RARE <= usual;
}

/** The rare ones among values that are sorted by count, the rarest first. */
export function rareAmong(values: Counted[]): Counted[] {
  const usual = values.reduce((sum, { count }) => sum + count, 0) / values.length;
  return values.filter(({ count }) => isRare(count, usual)).sort((a, b) => a.count - b.count);
}

/** The few texts that report a failure among others that do not, or that are words among figures. */
export function strangersAt({ labels, kept, types }: Place): Counted[] {
  // Once it had too many to keep, the ones that it has are not all.
  if ((kept?.strangers ?? 0) > FEW_STRANGERS) return [];
  const values = byCount(labels ?? kept?.labels);
  const tests = labels || kept?.areFigures ? [soundsAlarm, isWord] : [soundsAlarm];
  const found = tests.flatMap((test) => {
    const matching = values.filter(({ value }) => typeof value === "string" && test(value));
    const count = matching.reduce((sum, each) => sum + each.count, 0);
    return count <= FEW_STRANGERS && isRare(count * 2, types.string.count) ? matching : [];
  });
  return [...new Set(found)];
}

/** How many of the objects that could have this field lack it, and one row that does. */
export function lacking({ parent, key, count, isPosition }: Place): Seen {
  if (!parent || key === undefined) return { count: 0, row: undefined };
  if (isPosition) return { count: parent.types.array.count - count, row: parent.sizes?.min.row };
  const { barest, types } = parent;
  const row = barest && !Object.hasOwn(barest.object, key) ? barest.row : undefined;
  return { count: types.object.count - count, row };
}

/** Undefined where a sum would mean nothing, or could not be exact. */
export function sumAt(place: Place): number | undefined {
  const { key, parent, numberRange, types, isPosition } = place;
  const sum = place.sum + place.lost;
  if (isInShortList(place)) return undefined;
  const name = (isPosition ? undefined : key) ?? parent?.key ?? "";
  if (!numberRange || types.number.count < 2 || isIdName(name) || NOT_AN_AMOUNT.test(name)) {
    return undefined;
  }
  const isAmount = Number(numberRange.min.value) < MAX_SMALLEST_AMOUNT;
  if (!isAmount || !(Math.abs(sum) <= Number.MAX_SAFE_INTEGER)) return undefined;
  // A double has no more digits that can be trusted.
  return Number.isInteger(sum) ? sum : Number(sum.toPrecision(15));
}

/** In short lists that all have one length, such as coordinates, each position means something else. */
export function isInShortList({ key, parent }: Place): boolean {
  const { min, max } = parent?.sizes ?? {};
  const length = key === undefined && min?.value === max?.value ? (max?.value ?? 0) : 0;
  return length > 1 && length <= SHORT_LIST;
}

/** Whether the least or the greatest number lies many standard deviations from the mean. */
export function isOutlier(place: Place, end: "min" | "max"): boolean {
  const { count } = place.types.number;
  const mean = place.sum / count;
  const variance = place.sumOfSquares / count - mean ** 2;
  const distance = Number(place.numberRange?.[end].value) - mean;
  return variance > 0 && distance ** 2 > variance * FAR_OUT ** 2;
}
