// Lays out a profile in the room that it has. What is odd comes first, then the name of every field,
// and then more and more about each.
import type { JsonValue } from "@mcp-sluice/internal/json";
import { type Budget, isWithin } from "../../contract/budget.js";
import { type Detail, describe, oddness } from "../../profile/describe.js";
import { byCount, isInShortList } from "../../profile/findings.js";
import { isIdName, pathOf, rowsAbove, stepTo } from "../../profile/paths.js";
import { spelt } from "../../profile/spelt.js";
import { soundsAlarm } from "../../profile/strangers.js";
import { type Place, tally } from "../../profile/tally.js";
import { largestAccepted } from "../largest.js";
import type { Mapped } from "./drawing.js";

// No first answer has room for more fields than this, or for a longer key.
const MAX_FIELDS = 300;
const MAX_KEY_LENGTH = 100;
// This many odd fields, and this many of the others, are described even if that takes more room.
const [FIRST_ODD, FIRST_TELLING] = [3, 4];
const [MAX_BESIDE_ROWS, MAX_DEPTH_BESIDE_ROWS] = [8, 3];
// A list of no more plain values than this is one field, and not rows.
const SHORT_LIST = 20;
// Objects with more different keys than this, most of which each lacks, are small dictionaries.
const MANY_KEYS = 40;

// These are the numbers that people most often ask about.
const AMOUNT = /total|amount|price|cost|count|score|size|duration/i;

type Shown = Map<Place, Detail | "name">;
type Step = [Place, Detail | "name"];

export function profileOf(value: JsonValue): Mapped {
  const root = tally(value);
  const places = placesUnder(root);
  const { needed, welcome } = stepsFor(places);
  const steps = [...needed, ...welcome];
  const said = new Map<Place, Partial<Record<Detail, string>>>();
  const say = (place: Place, detail: Detail): string => {
    const known = said.get(place) ?? {};
    said.set(place, known);
    return (known[detail] ??= describe(place, detail));
  };

  return (title) => (usual, most) => {
    const draw = (count: number): { count: number; lines: string[] } => ({
      count,
      lines: [title, ...linesOf(root, new Map(steps.slice(0, count)), places.length, say)],
    });
    const longest = (count: number, budget: Budget): ReturnType<typeof draw> | undefined =>
      largestAccepted(0, count, draw, ({ lines }) => isWithin(budget, lines.join("\n")));
    const fitting = longest(steps.length, usual);
    if (fitting && fitting.count >= needed.length) return fitting.lines;
    return longest(needed.length, most)?.lines ?? [];
  };
}

/** Every place that has something to say or a name to give, the shallow ones first. */
function placesUnder(root: Place): Place[] {
  const places = [root];
  for (const place of places) {
    for (const field of listedFields(place)) places.push(field);
    if (place.items) places.push(place.items);
  }
  return places.slice(1);
}

function listedFields({ fields, types }: Place): Place[] {
  const all = [...fields.values()].filter(({ key = "" }) => key.length <= MAX_KEY_LENGTH);
  const holders = types.object.count + types.array.count;
  const common = all.filter(({ count, key = "" }) => count * 10 >= holders || soundsAlarm(key));
  return all.length - common.length > Math.max(MANY_KEYS, common.length * 4) ? common : all;
}

function stepsFor(all: Place[]): { needed: Step[]; welcome: Step[] } {
  const patterns = new Set<string>();
  const odd = all
    .map((place) => ({ place, score: oddness(place) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ place }) => place)
    .filter((place) => !repeatsEarlier(place, patterns));
  // The fields of many rows say more than the details of one small object deep inside.
  const isDetail = (place: Place): number => Number(place.count === 1 && depthOf(place) > 2);
  const places = all.toSorted((a, b) => isDetail(a) - isDetail(b)).slice(0, MAX_FIELDS);
  const constant = places.filter((place) => constantAt(place) !== undefined && place.count > 1);
  const varying = places.filter((place) => !constant.includes(place));
  const first = odd.slice(0, FIRST_ODD);
  // What a rare object holds, such as a failure's message, is what makes it worth a look.
  const insideOdd = odd
    .filter(({ count, fields }) => count < 4 && fields.size > 0)
    .slice(0, 2)
    .flatMap((place) => [place, ...listedFields(place).slice(0, 2)]);
  const telling = byInterest(varying);
  const at = (detail: Step[1], some: Place[]): Step[] => some.map((place) => [place, detail]);
  // A cursor or a total beside the rows says whether they are all.
  const beside = places.filter(
    (place) =>
      constantAt(place) !== undefined &&
      (depthOf(place) === 1 ||
        (place.count === 1 &&
          place.types.string.count === 0 &&
          depthOf(place) <= MAX_DEPTH_BESIDE_ROWS)),
  );
  const described = new Set([...first, ...insideOdd, ...beside.slice(0, MAX_BESIDE_ROWS)]);
  return {
    needed: [
      ...at("brief", [...described]),
      ...at(
        "name",
        varying.filter((place) => !described.has(place)),
      ),
      ...at("brief", telling.slice(0, FIRST_TELLING)),
      ...at("name", constant),
    ],
    welcome: [
      ...at("brief", [...telling, ...odd.slice(0, MAX_FIELDS), ...constant]),
      ...at("full", [...first, ...telling]),
    ],
  };
}

/** Categories and amounts first, and last whatever only repeats the counts of an earlier field. */
function byInterest(places: Place[]): Place[] {
  const patterns = new Set<string>();
  const interest = (place: Place): number => {
    const { labels, numberRange, textRange, count, key, sizes } = place;
    if (count === 1) return constantAt(place) === undefined ? 0 : 2.5 / depthOf(place);
    const isCategory = labels && labels.size > 1 && labels.size * 3 <= count;
    const isRepeat = repeatsEarlier(place, patterns);
    const isPlumbing = isIdName(key) || textRange?.max.includes("://") || isRepeat;
    const kind =
      isPlumbing || isInShortList(place) ? 1 : isCategory || numberRange ? 4 : sizes ? 1.5 : 2;
    return (
      (kind + Number(Boolean(numberRange) && AMOUNT.test(key ?? ""))) /
      (1 + depthOf(place, rowsAbove(place)) / 10)
    );
  };
  return places
    .filter((place) => !isHeading(place) || place.fields.size === 0)
    .map((place) => ({ place, score: interest(place) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ place }) => place);
}

/** Whether its values have the very counts of a field that was seen before, as a name has of its id. */
function repeatsEarlier({ labels, count }: Place, patterns: Set<string>): boolean {
  const counts = byCount(labels).map((each) => each.count);
  const isTelling = counts.length > 2 && counts.length * 3 <= count;
  return isTelling && patterns.size === patterns.add(counts.join()).size;
}

function depthOf(place: Place, start?: Place): number {
  return place.parent && place !== start ? 1 + depthOf(place.parent, start) : 0;
}

/** The value that a field has in every one of its rows. */
function constantAt(place: Place): string | undefined {
  const { count, types, labels, numbers, numberRange, sizes, key } = place;
  if (key === undefined || count !== headingAbove(place).count) return undefined;
  if (types.null.count === count) return "null";
  if (types.array.count === count && sizes?.max.value === 0) return "[]";
  if (numberRange && types.number.count === count && numbers?.size === 1) {
    return spelt(numberRange.min.value);
  }
  const [only] = labels ?? [];
  return only?.[1].count === count ? spelt(only[0]) : undefined;
}

/** Rows get a heading if they are the outermost, or far more than the rows that hold them. */
function isHeading(place: Place): boolean {
  const { parent, key, nestsIn, fields, count } = place;
  if (!parent || nestsIn) return true;
  if (key !== undefined) return false;
  const outer = rowsAbove(parent);
  if (!parent.parent) return true;
  if (fields.size === 0) return !outer.parent && count > SHORT_LIST;
  return count > outer.count * 2;
}

function headingAbove(place: Place): Place {
  return isHeading(place) || !place.parent ? place : headingAbove(place.parent);
}

function linesOf(
  root: Place,
  shown: Shown,
  total: number,
  say: (place: Place, detail: Detail) => string,
): string[] {
  const onTheWay = new Set<Place>([root]);
  for (const place of shown.keys()) {
    for (let each: Place | undefined = place; each; each = each.parent) onTheWay.add(each);
  }
  const childrenOf = ({ fields, items }: Place): Place[] =>
    [...fields.values(), ...(items ? [items] : [])].filter((place) => onTheWay.has(place));

  const headings = [root];
  const lines: string[] = [];
  for (const heading of headings) {
    const [described, constants]: [string[], string[]] = [[], []];
    // It adds the lines of a place and of those under it, and returns the names that have no line.
    const visit = (place: Place): string[] =>
      childrenOf(place).flatMap((child) => {
        if (isHeading(child)) {
          headings.push(child);
          return [];
        }
        const detail = shown.get(child) ?? "name";
        const path = pathOf(child, heading);
        const constant = detail === "name" ? undefined : constantAt(child);
        const isImplied = child.count === 1 && child.items;
        const facts = detail === "name" || isImplied ? "" : say(child, detail) + otherKeys(child);
        if (constant !== undefined) constants.push(`${path}=${constant}`);
        else if (facts) described.push(`${path}: ${facts.replace(/^; /, "")}`);
        const [step, names] = [stepTo(child, place), visit(child)];
        if (names.length > 1) {
          return `${step}.{${names.map((name) => name.replace(/^\./, "")).join(",")}}`;
        }
        if (names.length === 1) return step + names.join();
        return facts || childrenOf(child).length > 0 ? [] : step;
      });
    const names = visit(heading);
    const isRows = heading.parent !== undefined || heading.nestsIn !== undefined;
    const indent = isRows ? " " : "";
    if (isRows) {
      lines.push(
        headingLine(heading, say(heading, shown.get(heading) === "full" ? "full" : "brief")),
      );
    }
    lines.push(...described.map((line) => indent + line));
    if (constants.length > 0) lines.push(`${isRows ? " always " : ""}${constants.join(", ")}`);
    if (names.length > 0) lines.push(`${indent}also ${names.join(", ")}`);
  }
  const left = total + 1 - onTheWay.size;
  return left > 0 ? [...lines, `(${left} more paths)`] : lines;
}

function headingLine(rows: Place, facts: string): string {
  const key = Object.values(rows.types).find(({ row }) => typeof row?.at === "string")?.row?.at;
  const what =
    key === undefined
      ? rows.count === 1
        ? "row"
        : "rows"
      : `entries, under keys such as ${spelt(key)}`;
  return `${pathOf(rows)}: ${rows.count} ${what}${facts && `; ${facts}`}${otherKeys(rows)}`;
}

function otherKeys(place: Place): string {
  const listed = new Set(listedFields(place));
  const others = [...place.fields.values()].filter((field) => !listed.has(field));
  if (others.length === 0) return place.isOverfull ? "; more keys than were counted" : "";
  return `; ${place.isOverfull ? "over " : ""}${others.length} keys too rare or too long to list, such as ${spelt(others[0]?.key ?? "")}`;
}
