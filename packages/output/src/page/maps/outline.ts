// The shape of a large value as jq paths: enough to write a filter without seeing the data.
import {
  isJsonObject,
  jqKey,
  type JsonObject,
  jsonType,
  type JsonValue,
} from "@mcp-sluice/internal/json";

const SAMPLE_SIZE = 300;
const MAX_VISITS = 50_000;
const MAX_LISTED_VALUES = 6;
const MAX_LISTED_LENGTH = 30;
const MAX_PATH_LENGTH = 200;

// An object with more keys than this, all of one type, is a dictionary and not a record.
const MAX_RECORD_KEYS = 40;

const ANY_LEVEL = "..|objects";

interface Place {
  /** The step from the parent: a key, or none for the items of a list or a dictionary. */
  key?: string;
  parent?: Place;
  children: Map<string, Place>;
  seen: number;
  /** How many objects here were looked into. A field is optional if it was in fewer. */
  objects: number;
  types: Set<string>;
  /** The strings seen here, until they are too many or too long to list. */
  values?: Set<string>;
  lengths?: { min: number; max: number };
  remark?: string;
  isRecursive?: boolean;
  /** It stands for the nodes of a recursive list, on all levels. */
  isAnyLevel?: boolean;
}

/** One line for each path, the shallow ones first. */
export function outline(value: JsonValue): string[] {
  const root = newPlace();
  // The walk is breadth first, so that the limit on visits costs depth and not the later rows.
  const queue: [JsonValue, Place][] = [[value, root]];
  for (const [item, place] of queue) {
    record(item, place);
    if (queue.length < MAX_VISITS) for (const entry of inside(item, place, root)) queue.push(entry);
  }

  const places = [root];
  for (const place of places) places.push(...place.children.values());
  // The fields of many rows say more than the details of one small object deep inside.
  const isDetail = ({ seen, parent }: Place): number =>
    Number(seen === 1 && Boolean(parent?.parent?.parent));
  return places
    .sort((a, b) => isDetail(a) - isDetail(b))
    .flatMap((place) => {
      const description = describe(place);
      // That a place is an object shows in the paths below it.
      const isImplied = description === "object" && place.children.size > 0;
      const path = pathOf(place);
      return isImplied || path.length > MAX_PATH_LENGTH ? [] : `${path || "."}: ${description}`;
    });
}

function newPlace(parent?: Place, key?: string): Place {
  const counts = { seen: 0, objects: 0 };
  return { key, parent, children: new Map(), types: new Set(), values: new Set(), ...counts };
}

function childOf(place: Place, key?: string): Place {
  const step = key === undefined ? "[]" : `.${key}`;
  const child = place.children.get(step) ?? newPlace(place, key);
  place.children.set(step, child);
  return child;
}

/** A step gets a `?` where jq would otherwise fail on a row that has something else in that place. */
function pathOf({ parent, key, isAnyLevel }: Place): string {
  if (!parent) return "";
  if (isAnyLevel) return ANY_LEVEL;
  const above = parent.isAnyLevel ? `${ANY_LEVEL}|` : pathOf(parent);
  const { types } = parent;
  // The filter for every level also meets objects that were never looked at.
  const isKnown = parent.isAnyLevel || !above.startsWith(ANY_LEVEL);
  if (key !== undefined) {
    const isSafe = [...types].every((type) => type === "object" || type === "null");
    return `${above}.${jqKey(key)}${isSafe && isKnown ? "" : "?"}`;
  }
  // `[]` would also give the values of a record that stands where other rows have a list.
  if (types.has("object") && parent.remark === undefined) return `${above || "."}|arrays[]`;
  const start = above === "" || above.endsWith("|") ? `${above}.` : above;
  return `${start}[]${isKnown && types.size === 1 && !mayBeNull(parent) ? "" : "?"}`;
}

function mayBeNull(place: Place): boolean {
  const { parent, key, types } = place;
  if (types.has("null") || isOptional(place)) return true;
  return parent !== undefined && key !== undefined && mayBeNull(parent);
}

function isOptional({ parent, key, seen }: Place): boolean {
  return key !== undefined && Boolean(parent && (seen < parent.objects || parent.isAnyLevel));
}

function record(value: JsonValue, place: Place): void {
  place.seen++;
  place.types.add(jsonType(value));
  if (typeof value === "string") {
    place.values?.add(value);
    const tooMany = (place.values?.size ?? 0) > MAX_LISTED_VALUES;
    if (tooMany || value.length > MAX_LISTED_LENGTH) place.values = undefined;
    if (value.length > 1000) noteLength(place, value.length);
  }
  if (Array.isArray(value)) noteLength(place, value.length);
}

function inside(value: JsonValue, place: Place, root: Place): [JsonValue, Place][] {
  if (isJsonObject(value)) return recordObject(value, place);
  if (!Array.isArray(value)) return [];
  const items = sample(value);
  place.isRecursive ||= place.children.size === 0 && repeatsListAbove(place, items);
  if (!place.isRecursive) return items.map((item) => [item, childOf(place)]);
  // No one path leads to the fields of every level, so they are listed under a filter that does.
  const nodes = root.children.get(ANY_LEVEL) ?? { ...newPlace(root), isAnyLevel: true };
  root.children.set(ANY_LEVEL, nodes);
  return items.filter(isJsonObject).map((item) => [item, nodes]);
}

function recordObject(object: JsonObject, place: Place): [JsonValue, Place][] {
  place.objects++;
  const entries = Object.entries(object);
  const sampled = sample(entries);
  const isDictionary =
    entries.length > SAMPLE_SIZE ||
    (entries.length > MAX_RECORD_KEYS &&
      new Set(sampled.map(([, item]) => jsonType(item))).size === 1);
  if (!isDictionary) return entries.map(([key, item]) => [item, childOf(place, key)]);

  const example = sampled[1]?.[0].slice(0, 60).toWellFormed();
  place.remark = `${entries.length} keys, such as ${JSON.stringify(example)}`;
  return sampled.map(([, item]) => [item, childOf(place)]);
}

/** Whether a list has the name of a list above it, and items with mostly the same fields. */
function repeatsListAbove(place: Place, items: JsonValue[]): boolean {
  const keys = items.filter(isJsonObject).flatMap((item) => Object.keys(item));
  for (let row = place.parent; row && keys.length > 0; row = row.parent) {
    const known = new Set([...row.children.values()].map(({ key }) => key));
    const isSameList = row.isAnyLevel || (row.key === undefined && row.parent?.key === place.key);
    if (isSameList && keys.filter((key) => known.has(key)).length * 3 >= keys.length) return true;
  }
  return false;
}

function noteLength(place: Place, length: number): void {
  const { min = length, max = length } = place.lengths ?? {};
  place.lengths = { min: Math.min(min, length), max: Math.max(max, length) };
}

function sample<Item>(items: Item[]): Item[] {
  if (items.length <= SAMPLE_SIZE) return items;
  // Steps of the golden ratio spread evenly, and fall in with no period that the rows may have.
  const picks = Array.from({ length: SAMPLE_SIZE }, (_, n) =>
    Math.floor(((n * 0.618034) % 1) * items.length),
  );
  return picks.flatMap((index) => items.slice(index, index + 1));
}

function describe(place: Place): string {
  const { lengths, values } = place;
  const details: (string | undefined)[] = [[...place.types].join("|")];
  if (lengths && place.types.has("array")) {
    details.push(`${lengths.min === lengths.max ? "" : `${lengths.min} to `}${lengths.max} items`);
  } else if (lengths) {
    details.push(`up to ${lengths.max} characters`);
  }
  if (values && values.size > 0 && place.seen > values.size) {
    details.push([...values].map((text) => JSON.stringify(text)).join("|"));
  }
  if (isOptional(place)) details.push("optional");
  details.push(place.remark, place.isRecursive ? "recursive" : undefined);
  return details.filter(Boolean).join(", ");
}
