// One place of a profile in words.
import {
  byCount,
  type Counted,
  isOutlier,
  isRare,
  lacking,
  rareAmong,
  strangersAt,
  sumAt,
  typesAt,
} from "./findings.js";
import { isIdName, nameOf } from "./paths.js";
import { spelt } from "./spelt.js";
import { MAX_VALUES, type Place, type Seen } from "./tally.js";

// Up to `all` values are each listed. Of more, the `commonest` and the `rarest` are.
const LISTED = {
  brief: { all: 6, commonest: 2, rarest: 2, length: 40 },
  full: { all: 12, commonest: 5, rarest: 3, length: 70 },
};
const LONG_TEXT = 200;
// A text may have fields of its own, as a line of a log does, and the example should show them.
const EXAMPLE_LENGTH = 160;
// One row is worth naming for a value that no more than these have.
const FEW_ROWS = 10;

export type Detail = keyof typeof LISTED;

/** Its facts, with semicolons between them. An object that has none is described by its fields. */
export function describe(place: Place, detail: Detail): string {
  const { count, types, sizes, isDictionary } = place;
  const isMixed = typesAt(place).length > 1;
  const counted = (what: string, seen: Seen): string =>
    isMixed ? `${what}×${seen.count}${isRare(seen.count, count) ? where(seen, place) : ""}` : what;
  const size = sizes && ` of ${span(sizes.min.value, sizes.max.value)}`;
  const facts = [
    presence(place),
    types.string.count + types.boolean.count > 0 && describeLabels(place, detail, counted),
    types.number.count > 0 && describeNumbers(place, detail, counted),
    types.array.count > 0 && `${counted("list", types.array)}${size}`,
    types.object.count > 0 && isDictionary && `${counted("dictionary", types.object)}${size}`,
    types.object.count > 0 && !isDictionary && isMixed && counted("object", types.object),
    types.null.count > 0 && counted("null", types.null),
  ];
  return facts.filter(Boolean).join("; ");
}

/** How much the oddest thing here stands out: 0 for nothing, and about the row count for one row. */
export function oddness(place: Place): number {
  const { count, labels, numbers, emptyTexts } = place;
  const missing = lacking(place).count;
  const ofFew = (few: number, all: number): number => (isRare(few, all) ? all / few : 0);
  const ofValues = [labels, numbers].map((counts) => {
    const rare = rareAmong(byCount(counts));
    // Many rare values are a long tail, in which none stands out.
    return ofFew(rare[0]?.count ?? 0, count / rare.length ** 2);
  });
  return Math.max(
    ofFew(count, count + missing),
    ofFew(missing, count + missing),
    ofFew(emptyTexts.count, count),
    strangersAt(place).length > 0 ? count * 2 : 0,
    isOutlier(place, "min") || isOutlier(place, "max") ? count / 2 : 0,
    ...typesAt(place).map(([, seen]) => ofFew(seen.count, count)),
    ...ofValues,
  );
}

type CountType = (what: string, seen: Seen) => string;

function presence(place: Place): string | undefined {
  const missing = lacking(place);
  if (missing.count === 0) return undefined;
  const all = place.count + missing.count;
  if (isRare(missing.count, all)) {
    return `missing in ${missing.count} of ${all}${where(missing, place)}`;
  }
  const row = typesAt(place)[0]?.[1].row;
  return `in ${place.count} of ${all}${isRare(place.count, all) ? where({ count: place.count, row }, place) : ""}`;
}

function describeLabels(place: Place, detail: Detail, counted: CountType): string {
  const { labels, types, textRange, emptyTexts } = place;
  const values = byCount(labels);
  const total = types.string.count + types.boolean.count;
  const repeats = (values[0]?.count ?? 0) > 1 && (values[0]?.count ?? 0) * 20 > total;
  if (!textRange) return listValues(values, place, detail);
  const { min, max, shortest, longest } = textRange;
  const { length, all, commonest, rarest } = LISTED[detail];
  // A range of texts means something only if they sort as their meaning does.
  const isOrdered =
    [min, max].some((text) => /^\d{4}-\d\d/.test(text)) ||
    (shortest === longest && /^\d+$/.test(min));
  const rare = rareAmong(values).length;
  const isRange = isOrdered && values.length > all && (rare === 0 || rare > rarest);
  const amounts = describeAmounts(values, place);
  if (amounts) return `${counted("string", types.string)}, ${amounts}`;
  if (labels && !isRange && (values.length * 2 <= total || repeats || total <= all)) {
    return listValues(values, place, detail);
  }

  const frequent = byCount(place.kept?.labels)
    .slice(0, commonest)
    .filter(({ count }) => count * 20 > total);
  const told = new Set(frequent.map(({ value }) => value));
  const strangers = strangersAt(place).filter(({ value }) => !told.has(value));
  const example = values.find(({ value }) => value !== "")?.value ?? max;
  return [
    `${counted("string", types.string)}, ${labels?.size ?? `over ${MAX_VALUES}`} different`,
    ...frequent
      .filter(({ value }) => value !== "")
      .map((each) => withCount(each, place, detail, false)),
    ...strangers.slice(0, rarest).map((each) => withCount(each, place, detail, true)),
    isOrdered
      ? `${spelt(min, length)}..${spelt(max, length)}`
      : detail === "full" && frequent.length === 0 && `such as ${spelt(example, EXAMPLE_LENGTH)}`,
    longest > LONG_TEXT && `up to ${longest} characters`,
    emptyTexts.count > 0 &&
      `""×${emptyTexts.count}${isRare(emptyTexts.count, total) ? where(emptyTexts, place) : ""}`,
    types.boolean.count > 0 && counted("boolean", types.boolean),
  ]
    .filter(Boolean)
    .join(", ");
}

/** Drivers of databases send decimals as strings, of which the range says more than the commonest. */
function describeAmounts(values: Counted[], place: Place): string | undefined {
  const isAmount = ({ value }: Counted): boolean => /^-?\d{1,12}\.\d\d$/.test(String(value));
  if (values.length <= LISTED.full.all || !values.every(isAmount)) return undefined;
  const sorted = values.toSorted((a, b) => Number(a.value) - Number(b.value));
  const [min, max] = [sorted[0], sorted.at(-1)];
  return (
    min && max && `as numbers from ${spelt(min.value)} to ${spelt(max.value)}${where(max, place)}`
  );
}

function describeNumbers(place: Place, detail: Detail, counted: CountType): string {
  const { numbers, numberRange, types, key } = place;
  const values = byCount(numbers);
  const sum = sumAt(place);
  const ofSum = sum === undefined || values.length === 1 ? "" : `, sum ${sum}`;
  const isFew = values.length <= LISTED.brief.all && values.length * 2 <= types.number.count;
  if (!numberRange || (numbers && (isFew || values.length === 1))) {
    return listValues(values, place, detail) + ofSum;
  }
  const { min, max } = numberRange;
  const ends = (["min", "max"] as const).flatMap((end) => {
    const { count, row } = numberRange[end];
    const isWanted =
      isOutlier(place, end) ||
      (!isIdName(key) && (detail === "full" || (end === "max" && sum !== undefined)));
    return isWanted && count === 1 && row ? `${end} at ${nameOf(row, place)}` : [];
  });
  const rare = rareAmong(values);
  const range = `${spelt(min.value)}..${spelt(max.value)}${ends.length > 0 ? ` (${ends.join(", ")})` : ""}`;
  const type = types.number.count < place.count ? `${counted("number", types.number)}, ` : "";
  const odd = rare.length > 0 && rare.length <= LISTED[detail].rarest;
  return `${type}${range}${ofSum}${odd ? `, rare ${rare.map((each) => withCount(each, place, detail, true)).join(", ")}` : ""}`;
}

/** A list that leaves values out says how many. */
function listValues(values: Counted[], place: Place, detail: Detail): string {
  const { all, commonest, rarest } = LISTED[detail];
  const rare = rareAmong(values);
  const isLongTail = rare.length > rarest * 2;
  const strangers = new Set(strangersAt(place).map(({ value }) => value));
  const odd = [...values.filter(({ value }) => strangers.has(value)), ...(isLongTail ? [] : rare)];
  const named = [...new Set(odd)].slice(0, rarest);
  const isAlone = (each: Counted): boolean =>
    values.length === 1 && isRare(each.count, place.count);
  const say = (each: Counted): string =>
    withCount(
      each,
      place,
      detail,
      (named.includes(each) && (each.count <= FEW_ROWS || detail === "full")) || isAlone(each),
    );
  if (values.length <= all) return values.map(say).join(", ");
  const common = values
    .slice(0, commonest)
    .filter((each) => each.count > 1 && !named.includes(each));
  const others = values.length - common.length - named.length;
  return [...common.map(say), `${others} others`, ...named.toReversed().map(say)].join(", ");
}

function withCount(counted: Counted, place: Place, detail: Detail, isLocated: boolean): string {
  const value = spelt(counted.value, LISTED[detail].length);
  return `${value}×${counted.count}${isLocated ? where(counted, place) : ""}`;
}

function where({ count, row }: Seen, place: Place): string {
  return row ? ` (${count === 1 ? "at" : "one at"} ${nameOf(row, place)})` : "";
}

function span(min: number, max: number): string {
  return min === max ? String(min) : `${min}..${max}`;
}
