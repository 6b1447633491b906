// Runs work on exactly what is staged. Unstaged work is never moved aside, so no kill can lose it.
import { copyFile, mkdir, mkdtemp, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { nameSome } from "../files.js";
import { copyIgnoredFiles } from "./copy-ignored-files.js";
import { asInput, git, gitList, type Repository } from "./git.js";
import {
  commitOf,
  expectTree,
  modifiedPaths,
  stagedPaths,
  stagedTree,
  unstagedPaths,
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

interface Copy {
  top: string;
  root: string;
  /** Points git at the copy and at an index of its own. */
  env: NodeJS.ProcessEnv;
}

/** For work that only reads. It runs in the working tree if that holds just what is staged. */
export async function readStaged<Result>(
  repository: Repository,
  work: Work<Result>,
): Promise<StagedRun<Result>> {
  const tree = await stagedTree(repository);
  async function runIn({ top, root, env }: Copy): Promise<StagedRun<Result>> {
    const result = await work(root);
    await expectTree(repository, tree);
    return { result, tree, changed: await modifiedPaths(top, env), warnings: [] };
  }
  if ((await unstagedPaths(repository)).size > 0) return withCopy(repository, tree, runIn);
  return runIn({ top: repository.top, root: resolve(repository.top, repository.prefix), env: {} });
}

/**
 * For work that rewrites files. It always runs in a copy, where its edits cannot be mixed up with a
 * person's. Those to files of this commit are then staged.
 */
export async function fixStaged<Result>(
  repository: Repository,
  work: Work<Result>,
  shouldKeep: (result: Result) => boolean = () => true,
): Promise<StagedRun<Result>> {
  const tree = await stagedTree(repository);
  return withCopy(repository, tree, async (copy) => {
    const result = await work(copy.root);
    const entries = shouldKeep(result) ? await fixedEntries(repository, copy) : [];
    await expectTree(repository, tree);
    if (entries.length === 0) return { result, tree, changed: [], warnings: [] };
    const warnings = await stageFixes(repository, entries);
    return { result, tree: await stagedTree(repository), changed: entries.map(pathOf), warnings };
  });
}

async function withCopy<Result>(
  repository: Repository,
  tree: string,
  work: (copy: Copy) => Promise<Result>,
): Promise<Result> {
  const scratch = await realpath(await mkdtemp(join(tmpdir(), "sluice-staged-")));
  // Some tools name a project after its folder.
  const top = join(scratch, "tree", basename(repository.top));
  const root = resolve(top, repository.prefix);
  const env = {
    GIT_DIR: repository.gitDir,
    GIT_WORK_TREE: top,
    GIT_INDEX_FILE: join(scratch, "index"),
    GIT_CONFIG_PARAMETERS: "'core.sparseCheckout=false' 'core.fsmonitor=' 'core.ignoreStat=false'",
  };
  try {
    await mkdir(root, { recursive: true });
    await git(top, ["read-tree", tree], { env });
    await git(top, ["checkout-index", "--all", "--index"], { env });
    await addGitFolder(repository, top, env.GIT_INDEX_FILE);
    await copyIgnoredFiles(repository.top, top);
    return await work({ top, root, env });
  } finally {
    // A copy that stays behind holds no work, so the outcome matters more.
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
  }
}

/** Makes the copy a worktree that git has no record of, so a check's `git add` stays inside it. */
async function addGitFolder(repository: Repository, top: string, index: string): Promise<void> {
  const folder = join(dirname(index), "git");
  const common = (await git(repository.top, ["rev-parse", "--git-common-dir"])).trim();
  const head = (await commitOf(repository, "HEAD")) ?? "ref: refs/worktree/unborn";
  await mkdir(folder);
  await writeFile(join(folder, "commondir"), `${resolve(repository.top, common)}\n`);
  await writeFile(join(folder, "HEAD"), `${head}\n`);
  await copyFile(index, join(folder, "index"));
  await writeFile(join(top, ".git"), `gitdir: ${folder}\n`);
}

/** Index entries for the files of this commit that were rewritten. A deletion is no fix. */
async function fixedEntries(repository: Repository, { top, env }: Copy): Promise<string[]> {
  const [modified, staged] = await Promise.all([modifiedPaths(top, env), stagedPaths(repository)]);
  if (modified.length === 0) return [];
  const inCommit = new Set(staged);
  const fixed = new Set(modified.filter((path) => inCommit.has(path)));
  await git(top, ["update-index", "--remove", "-z", "--stdin"], {
    env,
    input: asInput([...fixed]),
  });
  const entries = await gitList(top, ["ls-files", "--stage", "-z"], { env });
  return entries.filter((entry) => fixed.has(pathOf(entry)));
}

/** The index comes first, so that whatever a file is overwritten with is in git already. */
async function stageFixes(repository: Repository, entries: string[]): Promise<string[]> {
  const { top } = repository;
  const unstaged = await unstagedPaths(repository);
  const paths = entries.map(pathOf);
  const whole = paths.filter((path) => !unstaged.has(path));
  await git(top, ["update-index", "-z", "--index-info"], { input: asInput(entries) });
  await git(top, ["checkout-index", "--force", "--index", "-z", "--stdin"], {
    input: asInput(whole),
  });
  const partly = paths.filter((path) => unstaged.has(path));
  if (partly.length === 0) return [];
  return [`Only the staged version was fixed, as there is unstaged work in: ${nameSome(partly)}.`];
}

function pathOf(entry: string): string {
  return entry.slice(entry.indexOf("\t") + 1);
}
