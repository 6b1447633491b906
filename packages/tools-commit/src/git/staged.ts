// Runs work on exactly what is staged. Unstaged work is never moved aside, so no kill can lose it.
import { readFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { exists, nameSome } from "../files.js";
import { type Copy, withCopy } from "./copy.js";
import { asInput, git, gitList, type Repository } from "./git.js";
import { mergeFix } from "./merge-fix.js";
import {
  type Entry,
  expectTree,
  holdsJustStaged,
  isFile,
  modifiedPaths,
  stagedPaths,
  stagedTree,
} from "./status.js";

/** Gets the project's root, in the working tree or in a copy. */
type Work<Result> = (root: string) => Promise<Result>;

interface StagedRun<Result> {
  result: Result;
  /** The id of what is staged afterwards. */
  tree: string;
  /** The tracked files that the work changed, relative to the top. */
  changed: string[];
  warnings: string[];
}

/** For work that only reads. It runs in the working tree if that holds just what is staged. */
export async function readStaged<Result>(
  repository: Repository,
  work: Work<Result>,
  { inCopy = false } = {},
): Promise<StagedRun<Result>> {
  const { top, prefix } = repository;
  const tree = await stagedTree(repository);
  const { result, changed } =
    !inCopy && (await holdsJustStaged(repository))
      ? { result: await work(resolve(top, prefix)), changed: await modifiedPaths(top) }
      : await readTree(repository, tree, work);
  await expectTree(repository, tree);
  return { result, tree, changed, warnings: [] };
}

/** Runs work in a copy of a tree, and tells which files it changed there. */
export function readTree<Result>(
  repository: Repository,
  tree: string,
  work: Work<Result>,
): Promise<{ result: Result; changed: string[] }> {
  return withCopy(repository, tree, async (copy) => {
    const result = await work(copy.root);
    return { result, changed: (await changedFiles(copy)).map(({ path }) => path) };
  });
}

/**
 * For work that rewrites files. It always runs in a copy, where its edits cannot be mixed up with a
 * person's. Those to files of this commit are then merged into the working files, and staged.
 */
export async function fixStaged<Result>(
  repository: Repository,
  work: Work<Result>,
  shouldKeep: (result: Result) => boolean = () => true,
): Promise<StagedRun<Result>> {
  const tree = await stagedTree(repository);
  return withCopy(repository, tree, async (copy) => {
    const result = await work(copy.root);
    const fixes = shouldKeep(result) ? await recordFixes(repository, copy) : [];
    await expectTree(repository, tree);
    if (fixes.length === 0) return { result, tree, changed: [], warnings: [] };

    // The working files come first. After a kill, the next run then finds the same fixes and stages
    // them. In the other order it would find none, and the working files would undo them.
    const warnings = await fixWorkingFiles(repository, copy, fixes);
    await expectTree(repository, tree);
    const lines = fixes.map(({ fixed }) => `${fixed.mode} ${fixed.id}\t${fixed.path}`);
    for (const index of await indexesOf(repository)) {
      const options = { input: asInput(lines), env: { GIT_INDEX_FILE: index } };
      await git(repository.top, ["update-index", "-z", "--index-info"], options);
    }
    const fixedTree = await stagedTree(repository);
    return { result, tree: fixedTree, changed: fixes.map(({ fixed }) => fixed.path), warnings };
  });
}

/**
 * `git commit <paths>` commits from a temporary index, and holds the next real one in its lock file.
 * A fix that is missing there would show as staged to be undone.
 */
async function indexesOf({ indexFile, gitDir }: Repository): Promise<string[]> {
  const next = join(gitDir, "index.lock");
  const isPartial = /^next-index-\d+\.lock$/.test(basename(indexFile)) && (await exists(next));
  return isPartial ? [indexFile, next] : [indexFile];
}

interface Fix {
  staged: Entry;
  fixed: Entry;
}

async function changedFiles({ top, env, entries }: Copy): Promise<Entry[]> {
  const modified = new Set(await modifiedPaths(top, { env }));
  return entries.filter((entry) => isFile(entry) && modified.has(entry.path));
}

/** Stores the files of this commit that were rewritten. A deletion or a link is no fix. */
async function recordFixes(repository: Repository, copy: Copy): Promise<Fix[]> {
  const { top, env } = copy;
  const [changed, paths] = await Promise.all([changedFiles(copy), stagedPaths(repository)]);
  const inCommit = new Set(paths);
  const staged = new Map(
    changed.filter(({ path }) => inCommit.has(path)).map((entry) => [entry.path, entry]),
  );
  if (staged.size === 0) return [];
  const options = { env, input: asInput([...staged.keys()]) };
  await git(top, ["checkout-index", `--prefix=${originals(copy)}/`, "-z", "--stdin"], options);
  await git(top, ["update-index", "--remove", "-z", "--stdin"], options);
  return (await gitList(top, ["ls-files", "--stage", "-z"], { env })).flatMap((line) => {
    const [mode = "", id = ""] = line.split(" ", 2);
    const fixed = { mode, id, path: line.slice(line.indexOf("\t") + 1) };
    const old = staged.get(fixed.path);
    return old && isFile(fixed) ? [{ staged: old, fixed }] : [];
  });
}

async function fixWorkingFiles({ top }: Repository, copy: Copy, fixes: Fix[]): Promise<string[]> {
  const left: string[] = [];
  for (const { staged, fixed } of fixes) {
    const { path, mode } = fixed;
    const fix = {
      before: await readFile(join(originals(copy), path)),
      after: await readFile(join(copy.top, path)),
      executable: mode === staged.mode ? undefined : mode === "100755",
    };
    if (!(await mergeFix(top, path, fix, copy.scratch))) left.push(path);
  }
  if (left.length === 0) return [];
  return [`Only the staged version was fixed, as the fix meets other work in: ${nameSome(left)}.`];
}

function originals({ scratch }: Copy): string {
  return join(scratch, "originals");
}
