// A profile as JSON, for `stats_only`.
import { type JsonObject, type JsonValue, objectOf } from "@mcp-sluice/internal/json";
import { cutToCharacters, TRUNCATION_MARKER } from "@mcp-sluice/internal/text";
import {
  byCount,
  type Counted,
  isRare,
  lacking,
  rareAmong,
  strangersAt,
  sumAt,
  typesAt,
} from "./findings.js";
import { isIdName, nameOf } from "./paths.js";
import { type Place, type Seen, tally } from "./tally.js";

const LISTED = 10;
const MAX_QUOTED_LENGTH = 80;

/** The facts of each field of the rows. Rows that are not objects are described under ".". */
export function describeFields(rows: JsonValue[]): JsonObject {
  const { items } = tally(rows, Infinity);
  if (!items) return {};
  const fields = [...items.fields.values()].map(
    (place) => [keyOf(place), factsOf(place, items.count)] as const,
  );
  const hasOthers = items.types.object.count < items.count;
  return objectOf([...fields, ...(hasOthers ? [[".", ownFacts(items)] as const] : [])]);
}

function keyOf({ key = "", isPosition }: Place): string {
  return isPosition ? `[${key}]` : key;
}

function factsOf(place: Place, holders: number): JsonObject {
  const { count, fields, items } = place;
  const inner = [...fields.values()].map(
    (field) => [keyOf(field), factsOf(field, field.count + lacking(field).count)] as const,
  );
  const missing = lacking(place);
  const { type = null, ...own } = ownFacts(place);
  return {
    type,
    ...(count < holders && { present: count }),
    ...(isRare(count, holders) && at("present_at", typesAt(place)[0]?.[1], place)),
    ...(isRare(missing.count, holders) && at("missing_at", missing, place)),
    ...own,
    ...(inner.length > 0 && { fields: objectOf(inner) }),
    ...(items && { items: { count: items.count, ...factsOf(items, 0) } }),
    ...(place.isRecursive && { recursive: true }),
    ...(place.isOverfull && { has_more_fields: true }),
  };
}

function ownFacts(place: Place): JsonObject {
  const { count, sizes, numberRange, key } = place;
  const types = typesAt(place);
  const sum = sumAt(place);
  const rareTypes = types.filter(([, seen]) => isRare(seen.count, count));
  const strangers = strangersAt(place);
  const rare = [
    ...strangers,
    ...[place.labels, place.numbers]
      .flatMap((counts) => rareAmong(byCount(counts)))
      .filter(({ value }) => !strangers.some((each) => each.value === value)),
  ];
  const ends = numberRange && !isIdName(key) && count > 1 ? Object.entries(numberRange) : [];
  return {
    type: types.map(([type]) => type).join("|"),
    ...(types.length > 1 && { types: objectOf(types.map(([type, seen]) => [type, seen.count])) }),
    ...Object.assign({}, ...rareTypes.map(([type, seen]) => at(`${type}_at`, seen, place))),
    ...(sizes && { min_length: sizes.min.value, max_length: sizes.max.value }),
    ...labelFacts(place),
    ...(numberRange && { min: numberRange.min.value, max: numberRange.max.value }),
    ...(sum !== undefined && { sum }),
    ...Object.assign(
      {},
      ...ends.map(([end, seen]) => seen.count === 1 && at(`${end}_at`, seen, place)),
    ),
    ...(rare.length > 0 && {
      rarest: rare
        .slice(0, LISTED)
        .map(({ value, count: times, row }) => [
          quoted(value),
          times,
          row ? nameOf(row, place) : null,
        ]),
    }),
  };
}

function labelFacts({ labels, textRange, numberRange, sizes }: Place): JsonObject {
  const values = byCount(labels);
  if (values.length === 0) return {};
  const commonest = values
    .slice(0, LISTED)
    .filter(({ count }) => count > 1 || values.length <= LISTED);
  const isShort = (textRange?.longest ?? 0) <= MAX_QUOTED_LENGTH;
  // The suffix keeps the range of the strings apart from that of numbers or lists in the same field.
  const suffix = `${numberRange || sizes ? "_string" : ""}${isShort ? "" : "_length"}`;
  return {
    distinct: values.length,
    ...(textRange &&
      (commonest.length < values.length || !isShort) && {
        [`min${suffix}`]: isShort ? textRange.min : textRange.shortest,
        [`max${suffix}`]: isShort ? textRange.max : textRange.longest,
      }),
    ...(commonest.length > 0 && {
      commonest: commonest.map(({ value, count }) => [quoted(value), count]),
    }),
  };
}

function at(name: string, seen: Seen | undefined, place: Place): JsonObject {
  return seen?.row ? { [name]: nameOf(seen.row, place) } : {};
}

function quoted(value: Counted["value"]): JsonValue {
  if (typeof value !== "string") return value;
  const kept = cutToCharacters(value, MAX_QUOTED_LENGTH);
  return kept === value ? value : kept + TRUNCATION_MARKER;
}
