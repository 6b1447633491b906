import { cp, mkdtemp, readFile, rename, rm, stat, utimes, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ifMissing } from "@mcp-sluice/internal/errors";
import { git, type Repository } from "./git.js";

/** The id of a tree that holds the project as it stands, untracked files included. */
export async function workingTree({ top, prefix, indexFile }: Repository): Promise<string> {
  const scratch = await mkdtemp(join(tmpdir(), "sluice-index-"));
  const env = { GIT_INDEX_FILE: join(scratch, "index") };
  try {
    // Git tells by the index's own time which files it must read again.
    await cp(indexFile, env.GIT_INDEX_FILE, { preserveTimestamps: true }).catch(ifMissing);
    // A sparse checkout would refuse a new file outside its folders. Its absent files stay listed.
    const settings = ["-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"];
    await git(top, [...settings, "add", "--all", "--", prefix || "."], { env });
    return (await git(top, ["write-tree"], { env })).trim();
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Stages the changes to tracked files. Resolves to a function that puts the index back. */
export async function stageTracked({ top, indexFile }: Repository): Promise<() => Promise<void>> {
  const bytes = await readFile(indexFile).catch(ifMissing);
  if (!bytes) return async () => {};
  const { atime, mtime } = await stat(indexFile);
  await git(top, ["add", "--update"]);
  return async () => {
    // This is git's own way to lock and replace the index.
    const lock = `${indexFile}.lock`;
    await writeFile(lock, bytes, { flag: "wx" });
    await utimes(lock, atime, mtime);
    await rename(lock, indexFile);
  };
}
