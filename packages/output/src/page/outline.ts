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

interface Place {
  path: string;
  key?: string;
  parent?: Place;
  children: Map<string, Place>;
  seen: number;
  objects: number;
  types: Set<string>;
  /** The strings seen here, until they are too many or too long to list. */
  values?: Set<string>;
  lengths?: { min: number; max: number };
  remark?: string;
}

/** One line for each path, the shallow ones first. */
export function outline(value: JsonValue): string[] {
  const root = newPlace("");
  // Breadth first, so that the limit on visits costs depth and not the later rows.
  const queue: [JsonValue, Place][] = [[value, root]];
  for (const [item, place] of queue) {
    const inside = record(item, place);
    if (queue.length < MAX_VISITS) queue.push(...inside);
  }

  const places = [root];
  for (const place of places) places.push(...place.children.values());
  return places.filter((place) => place.path.length <= MAX_PATH_LENGTH).map(describe);
}

function newPlace(path: string, parent?: Place, key?: string): Place {
  const counts = { seen: 0, objects: 0 };
  return { path, key, parent, children: new Map(), types: new Set(), values: new Set(), ...counts };
}

function childOf(place: Place, key?: string): Place {
  const step = key === undefined ? `${place.path ? "" : "."}[]` : `.${jqKey(key)}`;
  const child = place.children.get(step) ?? newPlace(place.path + step, place, key);
  place.children.set(step, child);
  return child;
}

/** Notes a value at its place, and returns what is inside it. */
function record(value: JsonValue, place: Place): [JsonValue, Place][] {
  place.seen++;
  place.types.add(jsonType(value));
  if (typeof value === "string") {
    place.values?.add(value);
    const tooMany = (place.values?.size ?? 0) > MAX_LISTED_VALUES;
    if (tooMany || value.length > MAX_LISTED_LENGTH) place.values = undefined;
    if (value.length > 1000) noteLength(place, value.length);
  }
  if (isJsonObject(value)) return recordObject(value, place);
  if (!Array.isArray(value)) return [];

  noteLength(place, value.length);
  const earlier = sameListAbove(place);
  if (earlier) place.remark = `recursive, like ${earlier.path}; .. reaches every level`;
  return sample(value).map((item) => [item, childOf(earlier ?? place)]);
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

function sameListAbove(place: Place): Place | undefined {
  if (place.key === undefined) return undefined;
  for (let above = place.parent; above; above = above.parent) {
    if (above.key === place.key && above.types.has("array")) return above;
  }
  return undefined;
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
  const { lengths, values, parent } = place;
  const details: (string | undefined)[] = [[...place.types].join("|")];
  if (lengths && place.types.has("array")) {
    details.push(`${lengths.min === lengths.max ? "" : `${lengths.min} to `}${lengths.max} items`);
  } else if (lengths) {
    details.push(`up to ${lengths.max} characters`);
  }
  if (values && values.size > 0 && place.seen > values.size) {
    details.push([...values].map((text) => JSON.stringify(text)).join("|"));
  }
  if (place.key !== undefined && parent && place.seen < parent.objects) details.push("optional");
  details.push(place.remark);
  return `${place.path || "."}: ${details.filter(Boolean).join(", ")}`;
}
