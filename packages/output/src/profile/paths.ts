// The jq path of a place, and the name by which a reader knows a row.
import { isJsonObject, jqKey, type JsonValue } from "@mcp-sluice/internal/json";
import { spelt } from "./spelt.js";
import { MAX_VALUES, type Place, type Row } from "./tally.js";

const MAX_NAME_DEPTH = 3;
const MAX_NAME_LENGTH = 40;

const NAME = /(?:^|[\W_])(?:name|title|summary|subject|label|headline)$|[a-z](?:Name|Title)$/i;
const ID = /(?:^|[\W_])(?:id|ids|uid|uuid|guid|key|code|sha|hash|number|no|index)$/i;
const ID_IN_CAMEL_CASE = /[a-z](?:Id|ID|Key|Code)$/;

export function isIdName(key = ""): boolean {
  return ID.test(key) || ID_IN_CAMEL_CASE.test(key);
}

/** The path from `start`, or from the whole. It gives the place's values and never fails. */
export function pathOf(place: Place, start?: Place): string {
  const { parent, nestsIn } = place;
  if (place === start) return "";
  const above = parent ? pathOf(parent, start) : "";
  const path = parent ? joined(above, stepTo(place, parent)) : "";
  if (!nestsIn) return path;
  const isPlain = isOnly(place, "object") && isOnly(nestsIn, "array");
  const down = `recurse(.${jqKey(nestsIn.key ?? "")}${isPlain ? "[]?" : "?|arrays[]"})`;
  return path ? `${path}|${down}` : down;
}

function joined(above: string, step: string): string {
  const isAfterCall = above === "" || above.endsWith(")");
  const pipe = above !== "" && (isAfterCall || step.startsWith("arrays")) ? "|" : "";
  return `${above}${pipe}${isAfterCall && step.startsWith("[") ? "." : ""}${step}`;
}

/** A step gets a `?` where jq would otherwise fail on a row that has something else in that place. */
export function stepTo({ key, isPosition }: Place, parent: Place): string {
  if (isPosition) return `[${key}]${isOnly(parent, "array") ? "" : "?"}`;
  if (key !== undefined) return `.${jqKey(key)}${isOnly(parent, "object") ? "" : "?"}`;
  const { array, object } = parent.types;
  // `[]` would also give the values of a record that stands where other rows have a list.
  if (object.count > 0 && !parent.isDictionary) return "arrays[]";
  return array.count + object.count === rowsAbove(parent).count ? "[]" : "[]?";
}

function isOnly({ types, count }: Place, type: "array" | "object"): boolean {
  return types[type].count + types.null.count === count;
}

/** The nearest place, itself or above, that stands for items or for the whole. */
export function rowsAbove(place: Place): Place {
  return place.key !== undefined && place.parent ? rowsAbove(place.parent) : place;
}

/**
 * Such as `.name="Ada"`. A row with no telling field is named by the row round it, or else by its
 * position in each list or dictionary, from the outermost. A name that may fit others gets that too.
 */
export function nameOf(row: Row, described?: Place): string {
  for (let each: Row | undefined = row; each; each = each.outer) {
    const { at, place: rows, value: whole } = each;
    const fields =
      typeof at === "string" ? [] : tellingFields(rows).filter((place) => place !== described);
    const names = fields.flatMap((field) => {
      const value = valueAt(whole, field, rows);
      if (value === undefined) return [];
      const isShared = typeof value === "string" && (field.labels?.get(value)?.count ?? 1) > 1;
      const short = spelt(value, MAX_NAME_LENGTH);
      return { text: `${pathOf(field, rows)}=${short}`, isSure: !isShared && !short.endsWith("…") };
    });
    const name = names.find(({ isSure }) => isSure) ?? names[0];
    if (name) return name.isSure ? name.text : `${name.text}, row ${positionsOf(each)}`;
  }
  return positionsOf(row);
}

function positionsOf({ at, outer }: Row): string {
  return `${outer ? positionsOf(outer) : ""}[${spelt(at)}]`;
}

function valueAt(row: JsonValue, field: Place, rows: Place): JsonValue | undefined {
  if (field === rows || !field.parent) return row;
  const holder = valueAt(row, field.parent, rows);
  if (field.isPosition) {
    return Array.isArray(holder) ? (holder[Number(field.key)] ?? undefined) : undefined;
  }
  return isJsonObject(holder) ? (holder[field.key ?? ""] ?? undefined) : undefined;
}

const telling = new WeakMap<Place, Place[]>();

/** The fields that tell one row from the others, best first. */
function tellingFields(rows: Place): Place[] {
  const known = telling.get(rows);
  if (known) return known;
  const scored: { place: Place; score: number }[] = [];
  let level = [...rows.fields.values()];
  for (let depth = 0; depth < MAX_NAME_DEPTH; depth++) {
    for (const place of level) {
      scored.push({ place, score: scoreAsName(place, rows) / (1 + depth / 4) });
    }
    level = level.flatMap(({ fields }) => [...fields.values()]);
  }
  const best = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  const fields = best.slice(0, 2).map(({ place }) => place);
  telling.set(rows, fields);
  return fields;
}

function scoreAsName(place: Place, rows: Place): number {
  const { key = "", types, labels, numbers, textRange } = place;
  const isText = types.string.count * 2 > rows.count;
  if (!isText && !(types.number.count * 2 > rows.count && isIdName(key))) return 0;
  const different = (isText ? labels : numbers)?.size ?? Math.max(MAX_VALUES, rows.count);
  const share = different / rows.count;
  if (NAME.test(key)) return share >= 1 / 2 ? 4 + share : 0;
  if (share < 0.9) return 0;
  if (!textRange) return 2;
  const { max, longest } = textRange;
  if (longest > MAX_NAME_LENGTH * 3 || max.includes("://")) return 0;
  // A time, an amount or a hash tells a reader little.
  return /^\d{4}-|^\d+[.,]\d|[\da-f-]{20}/.test(textRange.min) ? 1 : 3;
}
