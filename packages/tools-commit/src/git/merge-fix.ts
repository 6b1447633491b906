// Carries a fix from the copy to a working file. Git's word that a file is unchanged is not enough
// to overwrite it: a clean filter hides lines from git, and those lines are nowhere else.
import { lstat, readFile, realpath, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { writeFileAtomic } from "@mcp-sluice/internal/fs";
import { ifRefused } from "../files.js";
import { git } from "./git.js";

interface Fix {
  /** The file as the fixer found it, and as it left it. */
  before: Buffer;
  after: Buffer;
  /** Set if the fixer changed it. */
  executable?: boolean;
}

/** Resolves to false, having changed nothing, if the fix and the file's own work do not merge. */
export async function mergeFix(
  top: string,
  path: string,
  fix: Fix,
  scratch: string,
): Promise<boolean> {
  const file = join(top, path);
  const info = await lstat(file).catch(() => undefined);
  if (!info?.isFile() || (await realpath(file)) !== file) return false;
  const working = await readFile(file);
  const hasNoOwnWork = working.equals(fix.before) || working.equals(fix.after);
  const merged = hasNoOwnWork ? fix.after : await merge(top, working, fix, scratch);
  // The person may have saved the file meanwhile.
  if (!merged || !working.equals(await readFile(file))) return false;
  await writeFileAtomic(file, merged, { durable: true, mode: modeAfter(info.mode, fix) });
  return true;
}

async function merge(
  top: string,
  working: Buffer,
  { before, after }: Fix,
  scratch: string,
): Promise<Buffer | undefined> {
  // A checkout may have other line ends than the person's editor writes.
  const [own, checkedOut] = [lineEndOf(working), lineEndOf(before)];
  const convert = (bytes: Buffer): Buffer =>
    own && checkedOut && own !== checkedOut
      ? Buffer.from(bytes.toString("latin1").replace(/\r?\n/g, own), "latin1")
      : bytes;
  const [ours, base, theirs] = [join(scratch, "w"), join(scratch, "b"), join(scratch, "f")];
  await writeFile(ours, working);
  await writeFile(base, convert(before));
  await writeFile(theirs, convert(after));
  // Whatever is replaced can then be had back with `git fsck --lost-found`.
  await git(top, ["hash-object", "-w", "--no-filters", ours]);
  const outcome = await git(top, ["merge-file", "--quiet", ours, base, theirs]).catch(ifRefused);
  return outcome === undefined ? undefined : readFile(ours);
}

/** Undefined for a file with none, with both kinds, or that is not text. */
function lineEndOf(bytes: Buffer): string | undefined {
  const kinds = new Set(bytes.toString("latin1").match(/\r?\n/g));
  return kinds.size === 1 && !bytes.includes(0) ? [...kinds][0] : undefined;
}

function modeAfter(mode: number, { executable }: Fix): number {
  if (executable === undefined) return mode;
  return executable ? mode | ((mode & 0o444) >> 2) : mode & ~0o111;
}
