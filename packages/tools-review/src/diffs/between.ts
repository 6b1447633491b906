// What changed between two versions that came from git: their files are compared, not their diffs.
import { formatPatch, type StructuredPatchHunk, structuredPatch } from "diff";
import type { FileDiff } from "./files.js";
import type { Pair } from "./pairs.js";

const MAX_DIFF_MS = 3000;

export function diffPairs(pairs: Pair[], blobs: Map<string, string>, context: number): FileDiff[] {
  const deadline = performance.now() + MAX_DIFF_MS;
  const textOf = (side: Pair["after"]): string | undefined => (side ? blobs.get(side.id) : "");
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
      before,
      after,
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
