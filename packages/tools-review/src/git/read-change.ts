import { decodeForDisplay } from "@mcp-sluice/internal/fs";
import { ToolError } from "@mcp-sluice/kit";
import type { Change, ChangedFile, StoredBlob } from "../db/records.js";
import { MAX_CONTENT_BYTES } from "../fields.js";
import { listed } from "../wording.js";
import { readBlobs } from "./blobs.js";
import { gitLine, type Repository } from "./run.js";
import { diffTrees, fingerprintOf, type Trees, withoutAttributes, withTrees } from "./trees.js";

const MAX_FILES = 3000;

const STATUS_OF: Record<string, ChangedFile["status"]> = {
  A: "added",
  D: "deleted",
  R: "renamed",
};

export interface ReadChange {
  content: string;
  change: Omit<Change, "itemId" | "version">;
  blobs: StoredBlob[];
  notes: string[];
}

type Entry = Omit<ChangedFile, "length"> & { sections: number };

export function readChange(repository: Repository, gitDiff: string): Promise<ReadChange> {
  return withTrees(repository, gitDiff, async (trees) => {
    const fingerprint = await fingerprintOf(trees);
    if (!fingerprint) throw emptyChange(gitDiff, secretNotes(trees));
    const folder = await gitLine(repository, ["rev-parse", "--show-prefix"]);
    const plain = await withoutAttributes(trees);
    const diff = (...options: string[]): Promise<Buffer> =>
      diffTrees(plain, ["-M", ...options], `:(literal)${folder || "."}`);
    const entries = entriesOf(await diff("--raw", "--numstat", "-z", "--no-abbrev"));
    const patches = splitByFile(await diff("--patch"), entries);
    const omitted = tooLarge(patches);
    const kept = patches.map((patch, index) => (omitted.has(index) ? headerOf(patch) : patch));
    const files = entries.map(({ sections: _sections, ...entry }, index) => ({
      ...entry,
      omitted: omitted.has(index) || undefined,
      length: kept[index]?.length ?? 0,
    }));
    const { baseCommit, branch } = trees;
    return {
      content: kept.join(""),
      change: { gitDiff, baseCommit, branch, fingerprint, files },
      blobs: await readBlobs(trees.repository, files),
      notes: [
        ...(folder ? [`Only changes under ${folder}, the server's root, were read.`] : []),
        ...omissionNotes(files),
        ...secretNotes(trees),
      ],
    };
  });
}

export function omissionNotes(files: Pick<ChangedFile, "path" | "omitted">[]): string[] {
  const paths = files.filter((file) => file.omitted).map((file) => file.path);
  if (paths.length === 0) return [];
  return [`These files changed too, but their lines are too many to show: ${listed(paths)}.`];
}

function secretNotes({ secrets = [] }: Trees): string[] {
  if (secrets.length === 0) return [];
  return [
    `These untracked files may hold secrets, and were left out: ${listed(secrets)}. To include one, stage it.`,
  ];
}

/** Git prints a raw record for each file, and then their counts in the same order. */
function entriesOf(output: Buffer): Entry[] {
  const fields = output.toString().split("\0").reverse();
  const next = (): string => fields.pop() ?? "";
  const records = [];
  while (fields.at(-1)?.startsWith(":")) {
    const [oldMode = "", newMode = "", oldId = "", newId = "", kind = ""] = next()
      .slice(1)
      .split(" ");
    const oldPath = kind.startsWith("R") ? next() : undefined;
    const status = STATUS_OF[kind.charAt(0)] ?? "modified";
    records.push({
      path: next(),
      oldPath,
      status,
      before: status === "added" ? null : { id: oldId, mode: oldMode },
      after: status === "deleted" ? null : { id: newId, mode: newMode },
      // A file that becomes a link is printed as a deletion and then an addition.
      sections: kind === "T" ? 2 : 1,
    });
  }
  if (records.length > MAX_FILES) {
    throw new ToolError(
      "LIMIT_EXCEEDED",
      `The change has ${records.length} files, and the limit is ${MAX_FILES}.`,
      { suggestion: "Add generated files to .gitignore, or submit the change in parts." },
    );
  }
  return records.map((record) => {
    const [added, deleted] = next().split("\t");
    if (record.oldPath !== undefined) fields.splice(-2);
    const binary = added === "-" || undefined;
    return { ...record, additions: Number(added) || 0, deletions: Number(deleted) || 0, binary };
  });
}

function splitByFile(patch: Buffer, entries: Entry[]): string[] {
  let end = 0;
  return entries.map(({ sections }) => {
    const start = end;
    for (let section = 0; section < sections; section++) {
      // Every line of a hunk starts with a sign or a space, so none can pass for this header.
      end = patch.indexOf("\ndiff --git ", end) + 1 || patch.length;
    }
    return decodeForDisplay(patch.subarray(start, end));
  });
}

/** The places of the largest patches, without whose lines the rest fit the limit on content. */
function tooLarge(patches: string[]): Set<number> {
  const sizes = patches.map((patch, index) => ({
    index,
    saved: Buffer.byteLength(patch) - Buffer.byteLength(headerOf(patch)),
  }));
  let bytes = patches.reduce((sum, patch) => sum + Buffer.byteLength(patch), 0);
  const places = new Set<number>();
  for (const { index, saved } of sizes.sort((a, b) => b.saved - a.saved)) {
    if (bytes <= MAX_CONTENT_BYTES || saved === 0) break;
    places.add(index);
    bytes -= saved;
  }
  return places;
}

function headerOf(patch: string): string {
  return patch.slice(0, patch.indexOf("\n--- ") + 1 || undefined);
}

function emptyChange(gitDiff: string, notes: string[]): ToolError {
  const suggestion =
    gitDiff === "staged"
      ? 'Stage the files with git add, or give gitDiff "working".'
      : 'For work that is already committed, give a range such as "main...HEAD".';
  const message = [`gitDiff "${gitDiff}" holds no change.`, ...notes].join(" ");
  return new ToolError("VALIDATION_ERROR", message, { suggestion });
}
