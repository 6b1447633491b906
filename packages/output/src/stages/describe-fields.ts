// The type of each field of some rows, and its range or commonest values, from one pass over them.
import {
  isJsonObject,
  isNumber,
  type JsonNumber,
  type JsonObject,
  jsonType,
  type JsonValue,
  objectOf,
} from "@mcp-sluice/internal/json";
import { countCharacters, cutToCharacters, TRUNCATION_MARKER } from "@mcp-sluice/internal/text";

const COMMONEST = 10;
const MAX_QUOTED_LENGTH = 80;

type Label = string | boolean;
type Range<Value> = { min?: Value; max?: Value };

interface Tally {
  present: number;
  types: Set<string>;
  numbers: Range<JsonNumber>;
  listLengths: Range<number>;
  labels: Map<Label, number>;
}

export function describeFields(rows: JsonValue[]): JsonObject {
  const tallies = new Map<string, Tally>();
  const count = (key: string, value: JsonValue): void => {
    let tally = tallies.get(key);
    if (!tally) {
      tally = { present: 0, types: new Set(), numbers: {}, listLengths: {}, labels: new Map() };
      tallies.set(key, tally);
    }
    add(tally, value);
  };
  for (const row of rows) {
    if (isJsonObject(row)) for (const key in row) count(key, row[key] ?? null);
    else count(".", row);
  }

  return objectOf([...tallies].map(([key, tally]) => [key, describe(tally, rows.length)]));
}

function add(tally: Tally, value: JsonValue): void {
  tally.present++;
  tally.types.add(jsonType(value));
  if (isNumber(value)) widen(tally.numbers, value);
  else if (Array.isArray(value)) widen(tally.listLengths, value.length);
  else if (typeof value !== "object") tally.labels.set(value, (tally.labels.get(value) ?? 0) + 1);
}

function describe(tally: Tally, rowCount: number): JsonObject {
  const { present, types, numbers, listLengths, labels } = tally;
  const suffix = types.has("number") || types.has("array") ? "_string" : "";
  return {
    type: [...types].join("|"),
    ...(present < rowCount && { present }),
    ...named(listLengths, "_length"),
    ...(labels.size > 0 && describeLabels(labels, suffix)),
    ...named(numbers, ""),
  };
}

/** `suffix` keeps the range of the strings apart from that of numbers or lists in the same field. */
function describeLabels(labels: Tally["labels"], suffix: string): JsonObject {
  const distinct = labels.size;
  const [texts, lengths]: [Range<string>, Range<number>] = [{}, {}];
  const commonest: [Label, number][] = [];
  let allShort = true;
  for (const [label, count] of labels) {
    if (typeof label === "string") {
      allShort &&= label.length <= MAX_QUOTED_LENGTH;
      widen(texts, label);
      widen(lengths, countCharacters(label));
    }
    // Of two labels with the same count, the one that came first stays ahead.
    if (count <= (commonest[COMMONEST - 1]?.[1] ?? (distinct <= COMMONEST ? 0 : 1))) continue;
    commonest.splice(commonest.findLastIndex(([, other]) => other >= count) + 1, 0, [label, count]);
    commonest.splice(COMMONEST);
  }

  const spread = allShort ? named(texts, suffix) : named(lengths, `${suffix}_length`);
  return {
    distinct,
    ...((commonest.length < distinct || !allShort) && spread),
    ...(commonest.length > 0 && {
      commonest: commonest.map(([label, count]) => [quoted(label), count]),
    }),
  };
}

function quoted(label: Label): Label {
  if (typeof label === "boolean") return label;
  const kept = cutToCharacters(label, MAX_QUOTED_LENGTH);
  return kept === label ? label : kept + TRUNCATION_MARKER;
}

function widen<Value extends JsonNumber | string>(range: Range<Value>, value: Value): void {
  if (range.min === undefined || value < range.min) range.min = value;
  if (range.max === undefined || value > range.max) range.max = value;
}

function named({ min, max }: Range<JsonNumber | string>, suffix: string): JsonObject {
  if (min === undefined || max === undefined) return {};
  return { [`min${suffix}`]: min, [`max${suffix}`]: max };
}
