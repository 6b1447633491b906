// Whole files are kept beside a diff, so that two versions can be compared where the repository
// is out of reach, and after git has dropped what was only ever staged.
import type { ChangedFile, StoredBlob } from "../db/records.js";
import { git, type Repository } from "./run.js";

const MAX_FILE_BYTES = 2 * 1024 * 1024;
const MAX_TOTAL_BYTES = 16 * 1024 * 1024;

/** Both sides of each text file, the smallest first, as far as the limits go. */
export async function readBlobs(
  repository: Repository,
  files: ChangedFile[],
): Promise<StoredBlob[]> {
  const sides = files.flatMap((file) => (file.binary ? [] : [file.before, file.after]));
  const ids = [...new Set(sides.flatMap((side) => side?.id ?? []))];
  const listing = await git(repository, ["cat-file", "--batch-check"], linesOf(ids));
  let total = 0;
  const wanted = [...listing.toString().matchAll(/^(\w+) blob (\d+)$/gm)]
    .map(([, id = "", size]) => ({ id, size: Number(size) }))
    .sort((a, b) => a.size - b.size)
    .filter(({ size }) => size <= MAX_FILE_BYTES && (total += size) <= MAX_TOTAL_BYTES);

  const input = linesOf(wanted.map(({ id }) => id));
  const output = await git(repository, ["cat-file", "--batch"], input);
  let next = 0;
  return wanted.map(({ id, size }) => {
    const start = output.indexOf("\n", next) + 1;
    next = start + size + 1;
    // A byte order mark stays in the text, since adding or removing one is a change.
    return { id, content: output.toString("utf8", start, start + size) };
  });
}

function linesOf(ids: string[]): string {
  return ids.map((id) => `${id}\n`).join("");
}
