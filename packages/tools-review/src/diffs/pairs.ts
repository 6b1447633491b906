// Which file of one version from git is which file of another.
import { loadBlobs } from "../db/changes.js";
import type { Change, ChangedFile } from "../db/records.js";
import type { Db } from "../db/tables.js";
import { listed } from "../wording.js";

// This is git's own threshold for a rename.
const MIN_LIKENESS = 0.5;
// Each file that went is held against each that came, so past this only sure renames are found.
const MAX_LIKENESS_CHECKS = 10_000;

export type Pair = Pick<ChangedFile, "path" | "oldPath" | "before" | "after" | "binary">;

export interface Comparison {
  /** The files that differ. */
  pairs: Pair[];
  blobs: Map<string, string>;
  notes: string[];
}

/** A file that one version leaves alone is as the other found it in the base. */
export async function compare(db: Db, from: Change, to: Change): Promise<Comparison> {
  const [earlier, later] = [statesOf(from), statesOf(to)];
  const all = [...new Set([...earlier.keys(), ...later.keys()])]
    .sort()
    .map((path): Pair => {
      const [old, now] = [earlier.get(path), later.get(path)];
      return {
        path,
        before: (old ? old.after : now?.before) ?? null,
        after: (now ? now.after : old?.before) ?? null,
        binary: old?.binary ?? now?.binary,
      };
    })
    .filter(({ before, after }) => before?.id !== after?.id || before?.mode !== after?.mode);
  const ids = all.flatMap(({ before, after }) => [before?.id ?? [], after?.id ?? []].flat());
  const blobs = await loadBlobs(db, ids);
  const joined = withRenames(all, renamesIn(all, from, to, blobs));

  const hasMoved = from.baseCommit !== to.baseCommit;
  // On another base, nothing says whether such a file was put back or was committed.
  const paths = joined.map(({ path }) => path);
  const unknown = new Set(hasMoved ? paths.filter((path) => !later.has(path)) : []);
  const pairs = joined.filter(({ path }) => !unknown.has(path));
  const garbled = pairs
    .filter(({ before, after }) =>
      [before, after].every((side) => side && blobs.get(side.id)?.includes("\uFFFD")),
    )
    .map(({ path }) => path);
  const notes = [
    garbled.length > 0 &&
      `A comparison cannot tell apart bytes that are not UTF-8, so read the whole change of: ${listed(garbled)}.`,
    hasMoved && "The versions have different base commits, so a file may show others' work too.",
    unknown.size > 0 && `These files are no longer in the change: ${listed([...unknown])}.`,
  ].filter((note) => note !== false);
  return { pairs, blobs, notes };
}

export function pathInBase({ path, oldPath }: Pair): string {
  return oldPath ?? path;
}

function statesOf({ files }: Change): Map<string, Pair> {
  const states = files.flatMap(({ path, oldPath, before, after, binary }): Pair[] =>
    oldPath === undefined
      ? [{ path, before, after, binary }]
      : [
          { path: oldPath, before, after: null, binary },
          { path, before: null, after, binary },
        ],
  );
  return new Map(states.map((state) => [state.path, state]));
}

/** For each file that came, the file that went and became it. The surest signs choose first. */
function renamesIn(
  pairs: Pair[],
  from: Change,
  to: Change,
  blobs: Map<string, string>,
): Map<Pair, Pair> {
  const gone = new Set(pairs.filter(({ after }) => !after));
  const came = new Set(pairs.filter(({ before }) => !before));
  const renames = new Map<Pair, Pair>();
  const join = (score: (source: Pair, target: Pair) => number): void => {
    const matches = [...came].flatMap((target) =>
      [...gone]
        .map((source) => ({ source, target, likeness: score(source, target) }))
        .filter(({ likeness }) => likeness >= MIN_LIKENESS),
    );
    for (const { source, target } of matches.sort((a, b) => b.likeness - a.likeness)) {
      if (!came.has(target) || !gone.delete(source)) continue;
      came.delete(target);
      renames.set(target, source);
    }
  };

  const [earlier, later] = [from, to].map(
    ({ files }) => new Map(files.map((file) => [file.path, pathInBase(file)])),
  );
  join((a, b) => Number((earlier?.get(a.path) ?? a.path) === (later?.get(b.path) ?? b.path)));
  join((source, target) => Number(source.before?.id === target.after?.id));
  if (gone.size * came.size <= MAX_LIKENESS_CHECKS) {
    const lines = new Map([...gone, ...came].map((pair) => [pair, distinctLines(pair, blobs)]));
    join((source, target) => likenessOf(lines.get(source), lines.get(target)));
  }
  return renames;
}

function distinctLines({ before, after }: Pair, blobs: Map<string, string>): Set<string> {
  const text = blobs.get((before ?? after)?.id ?? "") ?? "";
  return new Set(text.split("\n").filter((line) => line.trim()));
}

function likenessOf(a = new Set<string>(), b = new Set<string>()): number {
  return [...a].filter((line) => b.has(line)).length / Math.max(a.size, b.size, 1);
}

function withRenames(pairs: Pair[], renames: Map<Pair, Pair>): Pair[] {
  const sources = new Set(renames.values());
  return pairs
    .filter((pair) => !sources.has(pair))
    .map((pair) => {
      const source = renames.get(pair);
      return source ? { ...pair, oldPath: source.path, before: source.before } : pair;
    });
}
