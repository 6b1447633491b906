// What changed between two versions that came from git: their files are compared, not their diffs.
import { formatPatch, type StructuredPatchHunk, structuredPatch } from "diff";
import type { Change, ChangedFile } from "../db/records.js";
import { listed } from "../wording.js";
import type { FileDiff } from "./files.js";

const MAX_DIFF_MS = 3000;

type Side = ChangedFile["after"];

interface Pair {
  path: string;
  oldPath?: string;
  before: Side;
  after: Side;
  binary?: true;
}

/** The files that differ. One that a version leaves alone is as the other found it in the base. */
export function pairsBetween(from: Change, to: Change): { pairs: Pair[]; notes: string[] } {
  const [earlier, later] = [statesOf(from), statesOf(to)];
  const hasMoved = from.baseCommit !== to.baseCommit;
  // On another base, nothing says whether such a file was put back or was committed.
  const unknown = new Set(hasMoved ? [...earlier.keys()].filter((path) => !later.has(path)) : []);
  const pairs = [...new Set([...earlier.keys(), ...later.keys()])]
    .filter((path) => !unknown.has(path))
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

  const notes = [
    hasMoved && "The versions have different base commits, so a file may show others' work too.",
    unknown.size > 0 && `These files are no longer in the change: ${listed([...unknown])}.`,
  ];
  return { pairs: withRenames(pairs, to), notes: notes.filter((note) => note !== false) };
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

/** Joins a file that went to one that came, if git saw a rename or their bytes are the same. */
function withRenames(pairs: Pair[], to: Change): Pair[] {
  const oldPaths = new Map(to.files.map((file) => [file.path, file.oldPath]));
  const gone = new Set(pairs.filter((pair) => !pair.after));
  const joined = pairs.map((pair) => {
    if (pair.before) return pair;
    const source = [...gone].find(
      ({ path, before }) => path === oldPaths.get(pair.path) || before?.id === pair.after?.id,
    );
    if (!source) return pair;
    gone.delete(source);
    return { ...pair, oldPath: source.path, before: source.before };
  });
  return joined.filter((pair) => pair.after || gone.has(pair));
}

export function diffPairs(pairs: Pair[], blobs: Map<string, string>, context: number): FileDiff[] {
  const deadline = performance.now() + MAX_DIFF_MS;
  const textOf = (side: Side): string | undefined => (side ? blobs.get(side.id) : "");
  return pairs.map((pair) => {
    const { path, oldPath, before, after } = pair;
    const isSame = before?.id === after?.id;
    const binary = isSame ? undefined : pair.binary;
    const hunks = isSame || binary ? [] : hunksOf(textOf(before), textOf(after), context, deadline);
    const lines = hunks?.flatMap((hunk) => hunk.lines) ?? [];
    return {
      path,
      oldPath,
      status: statusOf(pair),
      additions: lines.filter((line) => line.startsWith("+")).length,
      deletions: lines.filter((line) => line.startsWith("-")).length,
      binary,
      omitted: hunks ? undefined : true,
      patch: patchOf({ ...pair, binary }, hunks ?? []),
    };
  });
}

function hunksOf(
  before: string | undefined,
  after: string | undefined,
  context: number,
  deadline: number,
): StructuredPatchHunk[] | undefined {
  if (before === undefined || after === undefined) return undefined;
  const options = { context, timeout: Math.max(1, deadline - performance.now()) };
  return structuredPatch("", "", before, after, undefined, undefined, options)?.hunks;
}

function statusOf({ oldPath, before, after }: Pair): FileDiff["status"] {
  if (!before) return "added";
  if (!after) return "deleted";
  return oldPath === undefined ? "modified" : "renamed";
}

function patchOf(pair: Pair, hunks: StructuredPatchHunk[]): string {
  const { path, oldPath, before, after, binary } = pair;
  return formatPatch({
    isGit: true,
    oldFileName: before ? `a/${oldPath ?? path}` : "/dev/null",
    newFileName: after ? `b/${path}` : "/dev/null",
    oldHeader: undefined,
    newHeader: undefined,
    isCreate: !before,
    isDelete: !after,
    isRename: oldPath !== undefined,
    isBinary: binary,
    ...(before?.mode !== after?.mode && { oldMode: before?.mode, newMode: after?.mode }),
    hunks,
  });
}
