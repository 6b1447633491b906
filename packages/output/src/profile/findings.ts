// What stands out at a place. The first answer and the statistics both report these.
import { isIdName } from "./paths.js";
import type { Label, Place, Seen } from "./tally.js";

// Something is rare if it was seen this many times less often than its kind usually is.
const RARE = 10;
const FAR_OUT = 8;
const MAX_TUPLE = 6;

const NOT_AN_AMOUNT = /(?:^|[\W_])(?:year|lat|lon|lng|latitude|longitude|zip|port|status|line)$/i;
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

/** How many of the objects that could have this field lack it, and one row that does. */
export function lacking({ parent, key, count }: Place): Seen {
  if (!parent || key === undefined) return { count: 0, row: undefined };
  const { barest, types } = parent;
  const row = barest && !Object.hasOwn(barest.object, key) ? barest.row : undefined;
  return { count: types.object.count - count, row };
}

/** Undefined where a sum would mean nothing, or could not be exact. */
export function sumAt(place: Place): number | undefined {
  const { key, parent, sum, numberRange, types } = place;
  if (isInTuple(place)) return undefined;
  const name = key ?? parent?.key ?? "";
  if (!numberRange || types.number.count < 2 || isIdName(name) || NOT_AN_AMOUNT.test(name)) {
    return undefined;
  }
  const isAmount = Number(numberRange.min.value) < MAX_SMALLEST_AMOUNT;
  if (!isAmount || !(Math.abs(sum) <= Number.MAX_SAFE_INTEGER)) return undefined;
  // The last digits of a long sum of fractions are only the error of adding doubles.
  return Number.isInteger(sum) ? sum : Number(sum.toPrecision(12));
}

/** In short lists that all have one length, such as coordinates, each position means something else. */
export function isInTuple({ key, parent }: Place): boolean {
  const { min, max } = parent?.sizes ?? {};
  const length = key === undefined && min?.value === max?.value ? (max?.value ?? 0) : 0;
  return length > 1 && length <= MAX_TUPLE;
}

/** Whether the least or the greatest number lies many standard deviations from the mean. */
export function isOutlier(place: Place, end: "min" | "max"): boolean {
  const { count } = place.types.number;
  const mean = place.sum / count;
  const variance = place.sumOfSquares / count - mean ** 2;
  const distance = Number(place.numberRange?.[end].value) - mean;
  return variance > 0 && distance ** 2 > variance * FAR_OUT ** 2;
}
