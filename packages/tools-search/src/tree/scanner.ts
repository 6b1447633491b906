import { pace } from "@mcp-sluice/internal/process";
import { ToolError } from "@mcp-sluice/kit";
import { FolderWatch } from "./folder-watch.js";
import { type GitSettings, readGitSettings } from "./git-settings.js";
import { type Folder, type Listing, listFolder, type Policy } from "./list-folder.js";
import { NestedRepositories } from "./nested-repositories.js";
import { foldersAbove } from "./paths.js";
import { addSkip, type SkipCounts } from "./skip.js";
import { isSameStamp, type Stamp, stampToKeep, statsOf } from "./stamp.js";

const MAX_FILES = 200_000;
// A smaller tree is scanned in a few milliseconds.
const FILES_WORTH_WATCHING = 500;
// A few changes raise no event: a write through a memory map or a new hard link, and a mount.
const TRUST_IN_SILENCE_MS = 60_000;

interface Scan {
  /** The files that belong in the index, by path. */
  files: Map<string, Stamp>;
  skipped: SkipCounts;
}

/** `isThorough` compares every file, even if no event was reported. */
export type Scanner = (include: readonly string[], isThorough: boolean) => Promise<Scan>;

interface Tree {
  signature: string;
  top: Folder;
  policy: Policy;
  outerRules: string;
}

interface Walk extends Scan {
  startedAt: number;
  /** The submodules and nested clones, by path. */
  repositories: string[];
  /** Equal for equal ignore files. */
  rules: string;
  /** What can change with no event in a watched folder, by absolute path. */
  unwatched: [string, Stamp | undefined][];
}

/** A scan costs one `lstat` for each file and folder: only a changed folder is listed again. */
export function createScanner(root: string, stateDir: string): Scanner {
  let git: GitSettings | undefined;
  let tree: Tree | undefined;
  let watch: FolderWatch | undefined;
  let watched: Walk | undefined;
  let nested = new NestedRepositories(root);
  let rules: string | undefined;

  const scanWith = async (include: readonly string[]): Promise<Walk> => {
    if (!git?.isCurrent()) git = await readGitSettings(root);
    const signature = git.signature + JSON.stringify(include);
    if (tree?.signature !== signature) tree = { signature, ...plan(root, stateDir, git, include) };
    else if (watched && (await watch?.isQuiet()) && stillHolds(watched)) return watched;

    watched = undefined;
    const current = tree;
    if (watch) {
      watched = await watch.round(() => walk(current, watch));
      return watched;
    }
    const scan = await walk(current);
    if (scan.files.size >= FILES_WORTH_WATCHING) watch = new FolderWatch(root);
    return scan;
  };

  return async (include, isThorough) => {
    if (isThorough) watched = undefined;
    const scan = await scanWith([...include, ...nested.tracked]);
    // Which tracked files a rule matches is git's answer, and holds only under the same rules.
    const hasNewRules = rules !== undefined && rules !== scan.rules;
    rules = scan.rules;
    if (hasNewRules) [git, nested] = [undefined, new NestedRepositories(root)];
    if (!(await nested.update(scan.repositories)) && !hasNewRules) return scan;
    return scanWith([...include, ...nested.tracked]);
  };
}

function plan(
  root: string,
  stateDir: string,
  git: GitSettings,
  include: readonly string[],
): Omit<Tree, "signature"> {
  const exceptions = new Set([...git.tracked, ...include]);
  const leadToExceptions = new Set([...exceptions].flatMap(foldersAbove));
  return {
    top: { path: "", absolute: root, rules: exceptions.has("") ? "all" : git.rootRules },
    policy: { globalRules: git.globalRules, exceptions, leadToExceptions, stateDir },
    outerRules: git.rulesText,
  };
}

function stillHolds({ startedAt, unwatched }: Walk): boolean {
  if (Math.abs(Date.now() - startedAt) > TRUST_IN_SILENCE_MS) return false;
  return unwatched.every(([absolute, stamp]) => isSameStamp(stamp, statsOf(absolute)));
}

async function walk({ top, policy, outerRules }: Tree, watch?: FolderWatch): Promise<Walk> {
  const rootStats = statsOf(top.absolute);
  const unwatched: Walk["unwatched"] = [[top.absolute, rootStats]];
  const result: Walk = {
    files: new Map(),
    skipped: {},
    startedAt: Date.now(),
    repositories: [],
    rules: outerRules,
    unwatched,
  };
  const folders = [top];
  for (const folder of folders) {
    await pace();
    const stats = statsOf(folder.absolute);
    if (!stats?.isDirectory()) continue;
    let known = isCurrent(folder.listing, stats) ? folder.listing : undefined;
    if (stats.dev !== rootStats?.dev) watch?.giveUp();
    // A watch that has only now begun missed whatever happened since `stats`.
    if (watch?.add(folder.absolute, !known) && !isCurrent(known, statsOf(folder.absolute))) {
      known = undefined;
    }
    const listing = known ?? listFolder(folder, stats, policy);
    folder.listing = listing;
    const { ignoreFile, excludeFile } = listing;
    for (const file of [ignoreFile, excludeFile]) {
      if (file) result.rules += `${file.absolute}\0${file.text}\0`;
    }
    if (excludeFile) {
      result.repositories.push(folder.path);
      unwatched.push([excludeFile.absolute, excludeFile.stamp]);
    }

    for (const subfolder of listing.folders) folders.push(subfolder);
    for (const reason of listing.skipped) addSkip(result.skipped, reason);
    for (const { path, absolute } of listing.files) {
      const file = statsOf(absolute);
      if (!file?.isFile()) continue;
      const { size, mtimeMs, ctimeMs, ino } = file;
      result.files.set(path, { size, mtimeMs, ctimeMs, ino });
      // It can be written under another name.
      if (file.nlink > 1 || file.dev !== stats.dev) unwatched.push([absolute, stampToKeep(file)]);
      if (result.files.size > MAX_FILES) throw tooManyFiles(top.absolute);
      if (result.files.size % 1000 === 0) await pace();
    }
  }
  return result;
}

function isCurrent(listing: Listing | undefined, stamp: Stamp | undefined): boolean {
  if (!listing || !isSameStamp(listing.stamp, stamp)) return false;
  return [listing.ignoreFile, listing.excludeFile].every(
    (file) => !file || isSameStamp(file.stamp, statsOf(file.absolute)),
  );
}

function tooManyFiles(root: string): ToolError {
  const limit = MAX_FILES.toLocaleString("en-US");
  return new ToolError("LIMIT_EXCEEDED", `${root} has more than ${limit} files to index.`, {
    suggestion: "Choose a smaller root, or add folders to .gitignore.",
  });
}
