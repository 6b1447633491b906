// Takes a comment from the version that it was made on to another, for every kind of reader.
import { findChange, loadBlobs } from "../db/changes.js";
import { loadVersion } from "../db/items.js";
import type { Change, ChangedFile, Item } from "../db/records.js";
import type { Db } from "../db/tables.js";
import { shortened } from "../wording.js";
import { type Found, lineMap, linesOf, type Span } from "./line-map.js";
import { fileAt, type Location, spanOf } from "./location.js";
import { type Comparison, compare, pathInBase } from "./pairs.js";

const MAX_DIFF_MS = 3000;
const QUOTED_CHARACTERS = 2000;

export interface Place {
  version: number;
  location?: Location;
}

export interface Followed {
  /** Where the same text is now. If it is outdated, this has no lines. */
  location?: Location;
  outdated?: true;
  /** The line that stands where the outdated ones stood. */
  near?: number;
  /** The lines that the comment was made on. */
  originalCode?: string;
}

/** A file, or the content of work that was sent as text. A very large file has no text. */
interface Text {
  id: string;
  path?: string;
  text?: string;
}

/**
 * Loads what it takes, and returns the slow part, to be run once the transaction has ended.
 * `quotable` gives a whole text as its reader may see it, with each line in its place.
 */
export async function prepareFollow(
  db: Db,
  item: Item,
  places: Place[],
  version: number,
  quotable = (text: string): string => text,
): Promise<() => Followed[]> {
  const trace = tracer(db, item, version);
  const traces: [Location | undefined, Text?, Text?][] = [];
  for (const place of places) traces.push([place.location, ...(await trace(place))]);

  return () => {
    const deadline = performance.now() + MAX_DIFF_MS;
    const maps = new Map<string, (span: Span) => Found>();
    const quotes = new Map<string | undefined, string[]>();
    const find = (span: Span, then?: Text, now?: Text): Found | undefined => {
      if (then && then.id === now?.id) return { span };
      if (then?.text === undefined || now?.text === undefined) return undefined;
      const timeLeft = Math.max(1, deadline - performance.now());
      const [from, to] = [then.text, now.text];
      return cached(maps, `${then.id} ${now.id}`, () => lineMap(from, to, timeLeft))(span);
    };
    return traces.map(([location, then, now]): Followed => {
      if (!location) return {};
      const renamed = { ...location, file: now?.path ?? then?.path ?? location.file };
      const span = spanOf(location);
      if (!span) return { location: renamed, outdated: then && !now ? true : undefined };
      const whole = cached(quotes, then?.id, () => linesOf(quotable(then?.text ?? "")));
      const lines = whole.slice(span[0] - 1, span[1]);
      const originalCode =
        lines.length > 0 ? shortened(lines.join("\n"), QUOTED_CHARACTERS) : undefined;
      const found = find(span, then, now);
      if (found && "span" in found) {
        return { location: shifted(renamed, found.span[0] - span[0]), originalCode };
      }
      const { startLine: _startLine, endLine: _endLine, ...rest } = renamed;
      return { location: rest, outdated: true, near: found?.near, originalCode };
    });
  };
}

function shifted(location: Location, by: number): Location {
  const { startLine, endLine } = location;
  return { ...location, startLine: startLine && startLine + by, endLine: endLine && endLine + by };
}

/** Gives the text that a place was in, and what that text has become in the target version. */
function tracer(db: Db, item: Item, target: number): (place: Place) => Promise<[Text?, Text?]> {
  const changes = new Map<number, Promise<Change | undefined>>();
  const comparisons = new Map<number, Promise<Comparison>>();
  const texts = new Map<string, Promise<string | undefined>>();
  const changeOf = (version: number): Promise<Change | undefined> =>
    cached(changes, version, () => findChange(db, { itemId: item.id, version }));
  const contentOf = async (version: number): Promise<Text> => {
    const id = `v${version}`;
    const load = async (): Promise<string> => (await loadVersion(db, item, version)).content;
    return { id, text: await cached(texts, id, load) };
  };
  const fileText = async (path: string, side: ChangedFile["after"]): Promise<Text | undefined> => {
    if (!side) return undefined;
    const { id } = side;
    const load = async (): Promise<string | undefined> => (await loadBlobs(db, [id])).get(id);
    return { id, path, text: await cached(texts, id, load) };
  };

  return async ({ version, location }) => {
    if (!location || (location.file === undefined && !spanOf(location))) return [];
    const [from, to] = [await changeOf(version), await changeOf(target)];
    if (!from) return [await contentOf(version), to ? undefined : await contentOf(target)];
    const file = await fileAt(db, from, location);
    // A line with no file is in no text that we know, and so holds for its own version only.
    if (!file) return [{ id: `v${version}` }, { id: `v${target}` }];
    const isOld = location.side === "old" || !file.after;
    const then = await fileText(file.path, isOld ? file.before : file.after);
    if (!to) return [then];
    const isSameBase = from.baseCommit === to.baseCommit;
    if (isOld) {
      const now = to.files.find((each) => pathInBase(each) === pathInBase(file));
      if (now) return [then, await fileText(now.path, now.before)];
      return [then, isSameBase ? await fileText(pathInBase(file), file.before) : undefined];
    }
    const { pairs } = await cached(comparisons, version, () => compare(db, from, to));
    const pair = pairs.find(({ path, oldPath = path }) => oldPath === file.path);
    if (pair) return [then, await fileText(pair.path, pair.after)];
    // On another base, nothing says what has become of a file that is not in the change.
    const isKnown = isSameBase || to.files.some(({ path }) => path === file.path);
    return [then, isKnown ? then : undefined];
  };
}

function cached<Key, Value>(cache: Map<Key, Value>, key: Key, make: () => Value): Value {
  const value = cache.get(key) ?? make();
  cache.set(key, value);
  return value;
}
