// One pass over a value, which counts what stands at each of its jq paths. Nothing is sampled.
import {
  isContainer,
  isJsonObject,
  type JsonNumber,
  type JsonObject,
  jsonType,
  type JsonValue,
} from "@mcp-sluice/internal/json";
import { countCharacters } from "@mcp-sluice/internal/text";
import { isWord, soundsAlarm } from "./strangers.js";

/** Past this many different values, a place stops counting each one. */
export const MAX_VALUES = 5000;
// Past that, it goes on counting those that have come twice, and this many that stand out.
const MAX_STRANGERS = 20;
const MAX_TUPLE = 40;
const MAX_PLACES = 50_000;

// An object with more keys than the first, all alike, or with more than the second is a dictionary.
const [MANY_KEYS, TOO_MANY_KEYS] = [40, 300];
const ITEMS_TO_LOOK_AT = 50;

/** An item of a list or a dictionary, by which a reader can find a value again. */
export interface Row {
  value: JsonValue;
  at: number | string;
  place: Place;
  outer: Row | undefined;
}

/** How often something was seen, and in which row first. */
export interface Seen {
  count: number;
  row: Row | undefined;
}

interface Range<Value> {
  min: Seen & { value: Value };
  max: Seen & { value: Value };
}

export type Label = string | boolean;
type Type = "string" | "number" | "boolean" | "null" | "array" | "object";

/** All the values at one path. */
export interface Place {
  parent: Place | undefined;
  /** The step from the parent. The items of a list or a dictionary have none. */
  key: string | undefined;
  /** Its key is a position in lists that stand for records. */
  isPosition: boolean;
  count: number;
  types: Record<Type, Seen>;
  fields: Map<string, Place>;
  items: Place | undefined;
  /** Undefined once there are too many. */
  labels: Map<Label, Seen> | undefined;
  /** What is still counted after that, and whether a word would stand out among the others. */
  kept: { labels: Map<Label, Seen>; strangers: number; areFigures: boolean } | undefined;
  numbers: Map<number | bigint, Seen> | undefined;
  numberRange: Range<JsonNumber> | undefined;
  sum: number;
  /** What adding doubles has lost of the sum. */
  lost: number;
  sumOfSquares: number;
  textRange: { min: string; max: string; shortest: number; longest: number } | undefined;
  emptyTexts: Seen;
  /** The lengths of its lists and dictionaries. */
  sizes: Range<number> | undefined;
  /** The object with the fewest keys, which is the likeliest to lack a field that the others have. */
  barest: { object: JsonObject; keys: number; row: Row | undefined } | undefined;
  /** These are decided by the first value that is not empty, so that a path has one meaning. */
  isDictionary: boolean | undefined;
  isRecursive: boolean | undefined;
  isTuple: boolean | undefined;
  /** The field through which its objects hold more of their own kind, which are counted here too. */
  nestsIn: Place | undefined;
  /** It has more fields than were counted. */
  isOverfull: boolean;
}

/** `maxLabels` is how many different strings to count at one place. */
export function tally(whole: JsonValue, maxLabels = MAX_VALUES): Place {
  let places = 0;

  function add(place: Place, value: JsonValue, row: Row | undefined): void {
    place.count++;
    if (typeof value === "string") addText(place, value, row, maxLabels);
    else if (typeof value === "boolean") {
      see(place.types.boolean, row);
      if (place.labels) countIn(place.labels, value, row);
    } else if (value === null) see(place.types.null, row);
    else if (!isContainer(value)) addNumber(place, value, row);
    else if (Array.isArray(value)) addList(place, value, row);
    else addObject(place, value, row);
  }

  function addList(place: Place, list: JsonValue[], outer: Row | undefined): void {
    see(place.types.array, outer);
    place.sizes = widened(place.sizes, list.length, outer);
    if (list.length === 0) return;
    place.isTuple ??= isTuple(place, list);
    if (place.isTuple) {
      // No key of an object can be mistaken for one of these.
      list.forEach((value, at) => addField(place, `\0${at}`, value, outer));
      return;
    }
    place.isRecursive ??= nests(place, list);
    const holder = place.isRecursive ? place.parent : undefined;
    if (holder) holder.nestsIn = place;
    const items = holder ?? (place.items ??= newPlace(place));
    list.forEach((value, at) => add(items, value, { value, at, place: items, outer }));
  }

  function addObject(place: Place, object: JsonObject, row: Row | undefined): void {
    see(place.types.object, row);
    place.isDictionary ??= isDictionary(place, object);
    let keys = 0;
    for (const key in object) {
      const value = object[key] ?? null;
      keys++;
      if (place.isDictionary) {
        const items = (place.items ??= newPlace(place));
        add(items, value, { value, at: key, place: items, outer: row });
        continue;
      }
      addField(place, key, value, row);
    }
    if (place.isDictionary) place.sizes = widened(place.sizes, keys, row);
    else if (keys < (place.barest?.keys ?? Infinity)) place.barest = { object, keys, row };
  }

  function addField(place: Place, key: string, value: JsonValue, row: Row | undefined): void {
    let field = place.fields.get(key);
    if (!field && places++ < MAX_PLACES) {
      const isPosition = place.isTuple === true && key.startsWith("\0");
      place.fields.set(key, (field = newPlace(place, isPosition ? key.slice(1) : key, isPosition)));
    }
    if (field) add(field, value, row);
    else place.isOverfull = true;
  }

  const root = newPlace(undefined);
  add(root, whole, undefined);
  return root;
}

function addText(place: Place, text: string, row: Row | undefined, maxLabels: number): void {
  see(place.types.string, row);
  if (text === "") see(place.emptyTexts, row);
  if (place.labels) {
    if (countIn(place.labels, text, row) > 1) return;
    if (place.labels.size > maxLabels) {
      [place.kept, place.labels] = [keptOf(place.labels), undefined];
    }
  } else if (place.kept) {
    const { kept } = place;
    const known = kept.labels.size > 0 ? kept.labels.get(text) : undefined;
    if (known) known.count++;
    else if (isStranger(text, kept.areFigures) && kept.strangers++ < MAX_STRANGERS) {
      countIn(kept.labels, text, row);
    }
  }
  const range = (place.textRange ??= { min: text, max: text, shortest: Infinity, longest: 0 });
  if (text < range.min) range.min = text;
  else if (text > range.max) range.max = text;
  // A text has no more characters than units and at least half as many, so few need counting.
  if (text.length > range.longest || text.length < range.shortest * 2) {
    const length = countCharacters(text);
    range.shortest = Math.min(range.shortest, length);
    range.longest = Math.max(range.longest, length);
  }
}

function keptOf(labels: Map<Label, Seen>): Place["kept"] {
  const texts = [...labels].filter(([label]) => typeof label === "string");
  const areFigures = texts.filter(([label]) => isWord(String(label))).length <= MAX_STRANGERS;
  const kept = texts.filter(
    ([label, { count }]) => count > 1 || isStranger(String(label), areFigures),
  );
  return { labels: new Map(kept), strangers: 0, areFigures };
}

function isStranger(text: string, areFigures: boolean): boolean {
  return soundsAlarm(text) || (areFigures && isWord(text));
}

function addNumber(place: Place, number: JsonNumber, row: Row | undefined): void {
  see(place.types.number, row);
  place.numberRange = widened(place.numberRange, number, row);
  const double = Number(number);
  const sum = place.sum + double;
  place.lost +=
    Math.abs(place.sum) >= Math.abs(double) ? place.sum - sum + double : double - sum + place.sum;
  place.sum = sum;
  place.sumOfSquares += double * double;
  if (!place.numbers) return;
  countIn(place.numbers, typeof number === "bigint" ? number : double, row);
  if (place.numbers.size > MAX_VALUES) place.numbers = undefined;
}

function see(seen: Seen, row: Row | undefined): void {
  if (seen.count++ === 0) seen.row = row;
}

function countIn<Value>(counts: Map<Value, Seen>, value: Value, row: Row | undefined): number {
  const seen = counts.get(value);
  if (seen) return ++seen.count;
  counts.set(value, { count: 1, row });
  return 1;
}

function widened<Value extends JsonNumber>(
  range: Range<Value> | undefined,
  value: Value,
  row: Row | undefined,
): Range<Value> {
  if (!range) return { min: { value, count: 1, row }, max: { value, count: 1, row } };
  if (value < range.min.value) range.min = { value, count: 1, row };
  else if (value <= range.min.value) range.min.count++;
  if (value > range.max.value) range.max = { value, count: 1, row };
  else if (value >= range.max.value) range.max.count++;
  return range;
}

/** A row of a list is a record however wide it is. Undefined while there is nothing to go by. */
function isDictionary({ parent, key }: Place, object: JsonObject): boolean | undefined {
  if (key === undefined && parent?.types.array.count) return false;
  const values = Object.values(object);
  if (values.length === 0) return undefined;
  if (values.length > TOO_MANY_KEYS) return true;
  const kindOf = (value: JsonValue): string =>
    isJsonObject(value) ? `.${Object.keys(value)[0]}` : jsonType(value);
  const kinds = new Set(values.map(kindOf));
  return kinds.size <= values.length / (values.every(isJsonObject) ? MANY_KEYS / 4 : MANY_KEYS);
}

/** Whether a list is a record whose fields are known by their positions, as a row of a query can be. */
function isTuple({ parent, key }: Place, list: JsonValue[]): boolean {
  if (list.length < 2 || list.length > MAX_TUPLE || list.some(isContainer)) return false;
  return key === undefined
    ? Boolean(parent?.types.array.count)
    : /^(?:coord|position$|point$)/i.test(key);
}

/** Whether a list holds more objects like the one that it is a field of, as `children` does. */
function nests({ parent, key }: Place, list: JsonValue[]): boolean {
  if (!parent || key === undefined || parent.nestsIn || parent.key !== undefined) return false;
  const goesOn = (item: JsonValue): boolean => isJsonObject(item) && Array.isArray(item[key]);
  return parent.parent?.key === key || list.slice(0, ITEMS_TO_LOOK_AT).some(goesOn);
}

function newPlace(parent: Place | undefined, key?: string, isPosition = false): Place {
  const unseen = (): Seen => ({ count: 0, row: undefined });
  return {
    parent,
    key,
    isPosition,
    count: 0,
    types: {
      string: unseen(),
      number: unseen(),
      boolean: unseen(),
      array: unseen(),
      object: unseen(),
      null: unseen(),
    },
    fields: new Map(),
    items: undefined,
    labels: new Map(),
    kept: undefined,
    numbers: new Map(),
    numberRange: undefined,
    sum: 0,
    lost: 0,
    sumOfSquares: 0,
    textRange: undefined,
    emptyTexts: unseen(),
    sizes: undefined,
    barest: undefined,
    isDictionary: undefined,
    isRecursive: undefined,
    isTuple: undefined,
    nestsIn: undefined,
    isOverfull: false,
  };
}
