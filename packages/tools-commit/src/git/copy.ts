// A checkout of one tree, apart from the working tree. It is kept for the next run, which then
// writes only the files that differ, and finds the caches that go by a file's path.
import { createHash } from "node:crypto";
import {
  copyFile,
  lstat,
  mkdir,
  mkdtemp,
  readdir,
  realpath,
  rm,
  unlink,
  writeFile,
} from "node:fs/promises";
import { devNull, tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { stateFolder } from "@mcp-sluice/internal/project";
import { exists } from "../files.js";
import { copyIgnoredFiles, ignoredPaths } from "./copy-ignored-files.js";
import { git, gitList, type Repository } from "./git.js";
import { commitOf, type Entry, entriesOf, SUBMODULE_MODE } from "./status.js";

// Only a run that ended well leaves this file, so a copy that a killed run's command may still be
// writing to is never used again. Of two runs that try to remove it, one alone succeeds.
const IDLE = "idle";
const UNUSED_MS = 7 * 86_400_000;

const SETTINGS = [
  "core.sparseCheckout=false",
  "core.fsmonitor=",
  "core.ignoreStat=false",
  "core.splitIndex=false",
  "core.untrackedCache=false",
  "core.checkStat=default",
  "core.trustctime=true",
  "submodule.recurse=false",
  `core.hooksPath=${devNull}`,
];

export interface Copy {
  top: string;
  /** The project's folder in the copy. */
  root: string;
  /** Points git at the copy and at an index of its own. */
  env: NodeJS.ProcessEnv & { GIT_INDEX_FILE: string };
  /** An empty folder, for this run alone. */
  scratch: string;
  entries: Entry[];
}

export async function withCopy<Result>(
  repository: Repository,
  tree: string,
  work: (copy: Copy) => Promise<Result>,
): Promise<Result> {
  const [entries, head, extras] = await Promise.all([
    entriesOf(repository, tree),
    commitOf(repository, "HEAD"),
    ignoredPaths(repository.top),
  ]);
  // A sandbox may forbid the state folder.
  const kept = await claimFolder(repository, entries).catch(() => undefined);
  const folder = await realpath(kept ?? (await mkdtemp(join(tmpdir(), "sluice-staged-"))));
  // Some tools name a project after its folder.
  const top = join(folder, "tree", basename(repository.top));
  const env = {
    GIT_DIR: repository.gitDir,
    GIT_WORK_TREE: top,
    GIT_INDEX_FILE: join(folder, "index"),
    GIT_CONFIG_PARAMETERS: SETTINGS.map((setting) => `'${setting}'`).join(" "),
  };
  const root = resolve(top, repository.prefix);
  const copy = { top, root, env, scratch: join(folder, "scratch"), entries };
  let isIdle = false;
  try {
    await mkdir(top, { recursive: true });
    await mkdir(copy.scratch);
    await git(top, ["read-tree", "--reset", "-u", tree], { env });
    await mkdir(root, { recursive: true });
    await addGitFolder(repository, copy, head);
    await copyIgnoredFiles(repository.top, top, entries, extras);
    const result = await work(copy);
    isIdle = kept !== undefined && (await succeeds(release(folder, copy)));
    return result;
  } finally {
    // A copy that stays behind holds no work, so the outcome matters more.
    if (!isIdle) await succeeds(remove(folder));
  }
}

async function claimFolder({ gitDir, top }: Repository, entries: Entry[]): Promise<string> {
  // Attributes decide how files are written out, so other attributes need another copy.
  const attributes = entries.filter(({ path }) => basename(path) === ".gitattributes");
  const identity = JSON.stringify([gitDir, top, attributes]);
  const key = createHash("sha256").update(identity).digest("hex").slice(0, 16);
  const parent = join(stateFolder(), "staged");
  await mkdir(parent, { recursive: true, mode: 0o700 });
  const names = await readdir(parent);
  for (const name of names.filter((candidate) => candidate.startsWith(key)).sort()) {
    if (await succeeds(unlink(join(parent, name, IDLE)))) return join(parent, name);
  }
  for (const old of names.map((name) => join(parent, name))) {
    const usedAt = (await lstat(old).catch(() => undefined))?.mtimeMs ?? Date.now();
    if (Date.now() - usedAt > UNUSED_MS) await succeeds(remove(old));
  }
  return mkdtemp(join(parent, `${key}-`));
}

/** Leaves the tracked files, and the tagged caches that the checks made, such as Cargo's. */
async function release(folder: string, { top, env, scratch, entries }: Copy): Promise<void> {
  const others = await gitList(top, ["ls-files", "--others", "--directory", "-z"], { env });
  for (const path of others) {
    const isCache = path.endsWith("/") && (await exists(join(top, path, "CACHEDIR.TAG")));
    if (!isCache) await remove(resolve(top, path));
  }
  const submodules = entries.filter(({ mode }) => mode === SUBMODULE_MODE);
  for (const path of [".git", ...submodules.map((entry) => entry.path)]) {
    await remove(join(top, path));
  }
  await remove(scratch);
  await writeFile(join(folder, IDLE), "");
}

/** Makes the copy a worktree that git has no record of, so a check's `git add` stays inside it. */
async function addGitFolder(repository: Repository, copy: Copy, head?: string): Promise<void> {
  const folder = join(copy.scratch, "git");
  const unborn = "refs/worktree/unborn";
  await mkdir(folder);
  await writeFile(join(folder, "commondir"), `${repository.commonDir}\n`);
  await writeFile(join(folder, "HEAD"), `${head ?? `ref: ${unborn}`}\n`);
  await copyFile(copy.env.GIT_INDEX_FILE, join(folder, "index"));
  await writeFile(join(copy.top, ".git"), `gitdir: ${folder}\n`);
  if (!(await exists(join(repository.commonDir, "reftable")))) return;

  // With reftable, git takes HEAD from a table that only it can write.
  await mkdir(join(folder, "reftable"));
  const args = head ? ["update-ref", "--no-deref", "HEAD", head] : ["symbolic-ref", "HEAD", unborn];
  await git(copy.top, args, { env: { ...copy.env, GIT_DIR: folder } });
}

function remove(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true, maxRetries: 3 });
}

function succeeds(work: Promise<unknown>): Promise<boolean> {
  return work.then(
    () => true,
    () => false,
  );
}
