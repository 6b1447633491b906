// Every kind of `gitDiff` becomes two trees, so the rest needs only one way to compare.
import { createHash } from "node:crypto";
import { cp, mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { ifMissing } from "@mcp-sluice/internal/errors";
import { isSecretPath } from "@mcp-sluice/internal/text";
import { ToolError } from "@mcp-sluice/kit";
import { git, gitLine, gitLookup, type Repository } from "./run.js";

const USAGE =
  'Give gitDiff "staged", "working", or a range such as "main...HEAD" or "HEAD~1..HEAD".';

export interface Trees {
  repository: Repository;
  from: string;
  to: string;
  /** Null before a repository's first commit. */
  baseCommit: string | null;
  branch: string | null;
  /** The untracked files that were left out, since their names say that they hold secrets. */
  secrets?: string[];
}

export async function withTrees<Result>(
  repository: Repository,
  gitDiff: string,
  use: (trees: Trees) => Promise<Result>,
): Promise<Result> {
  const objects = await gitPath(repository, "objects").catch((error: unknown) => {
    if (!(error instanceof ToolError)) throw error;
    const suggestion = "Start the server with --root in a git repository, or send content.";
    throw new ToolError(error.code, error.message, { suggestion });
  });
  if (gitDiff !== "staged" && gitDiff !== "working") return use(await rangeOf(repository, gitDiff));

  // Git works on a copy of the index and writes its objects beside that, so the repository stays
  // as it was.
  const scratch = await mkdtemp(join(tmpdir(), "sluice-review-"));
  try {
    const env = {
      GIT_INDEX_FILE: join(scratch, "index"),
      GIT_OBJECT_DIRECTORY: join(scratch, "objects"),
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(objects),
    };
    await mkdir(env.GIT_OBJECT_DIRECTORY);
    // Git tells from the index's own time which files may have changed unnoticed.
    const index = await gitPath(repository, "index");
    await cp(index, env.GIT_INDEX_FILE, { preserveTimestamps: true }).catch(ifMissing);
    const copy = { ...repository, env };
    const secrets = gitDiff === "working" ? await addAllButSecrets(copy) : [];
    const baseCommit = await findCommit(repository, "HEAD");
    return await use({
      repository: copy,
      from: baseCommit ?? (await gitLine(copy, ["hash-object", "-t", "tree", "--stdin"])),
      to: await gitLine(copy, ["write-tree"]),
      baseCommit,
      secrets,
      branch: await gitLookup(repository, ["symbolic-ref", "--quiet", "--short", "HEAD"]),
    });
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** A review is stored for good, so a secret must not enter it just by lying in the folder. */
async function addAllButSecrets(copy: Repository): Promise<string[]> {
  const untracked = await git(copy, ["ls-files", "-z", "--others", "--exclude-standard"]);
  const secrets = untracked.toString().split("\0").filter(isSecretPath);
  const paths = [".", ...secrets.map((path) => `:(exclude,literal)${path}`)];
  await git(
    copy,
    ["add", "--all", "--pathspec-from-file=-", "--pathspec-file-nul"],
    paths.join("\0"),
  );
  return secrets;
}

/** Compares the trees under `path`. Plumbing reads none of the user's diff settings. */
export function diffTrees(trees: Trees, options: string[], path = "."): Promise<Buffer> {
  const always = ["-r", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none"];
  const { repository, from, to } = trees;
  return git(repository, ["diff-tree", ...always, ...options, from, to, "--", path]);
}

/**
 * An attribute such as `-diff` makes git call a text file binary, which would hide its change from
 * review. From inside its own folder and with no index, git finds no `.gitattributes`.
 */
export async function withoutAttributes(trees: Trees): Promise<Trees> {
  const { repository } = trees;
  const root = await gitLine(repository, ["rev-parse", "--absolute-git-dir"]);
  const env = { GIT_DIR: root, GIT_WORK_TREE: root, GIT_INDEX_FILE: join(root, "no-index") };
  return { ...trees, repository: { ...repository, root, env: { ...repository.env, ...env } } };
}

/** Equal for two changes just when they take the same files from and to the same bytes and modes. */
export async function fingerprintOf(trees: Trees, path = "."): Promise<string | undefined> {
  const raw = await diffTrees(trees, ["--raw", "-z", "--no-renames", "--no-abbrev"], path);
  return raw.length > 0 ? createHash("sha256").update(raw).digest("hex") : undefined;
}

async function gitPath(repository: Repository, name: string): Promise<string> {
  return resolve(repository.root, await gitLine(repository, ["rev-parse", "--git-path", name]));
}

async function rangeOf(repository: Repository, range: string): Promise<Trees> {
  const [, left, dots, right] = /^(\P{Cc}*?)(\.\.\.?)(\P{Cc}*)$/u.exec(range) ?? [];
  if (!dots) throw invalid(`${JSON.stringify(range)} is not a range of revisions.`);
  const tip = right || "HEAD";
  const start = await commitOf(repository, left || "HEAD");
  const to = await commitOf(repository, tip);
  const from = dots === ".." ? start : await gitLookup(repository, ["merge-base", start, to]);
  if (!from) throw invalid(`The two ends of ${range} have no commit in common.`);
  const name = await gitLookup(repository, [...VERIFY, "--symbolic-full-name", ...onlyName(tip)]);
  const branch = /^refs\/(?:heads|remotes)\/(.+)/.exec(name ?? "")?.[1] ?? null;
  return { repository, from, to, baseCommit: from, branch };
}

const VERIFY = ["rev-parse", "--verify", "--quiet"];

function onlyName(revision: string): string[] {
  return ["--end-of-options", revision];
}

async function findCommit(repository: Repository, revision: string): Promise<string | null> {
  const found = await gitLookup(repository, [...VERIFY, ...onlyName(`${revision}^{commit}`)]);
  // A revision such as ^HEAD is printed with its sign, and names no commit.
  return found && /^[0-9a-f]+$/.test(found) ? found : null;
}

async function commitOf(repository: Repository, revision: string): Promise<string> {
  const commit = await findCommit(repository, revision);
  if (commit) return commit;
  throw invalid(`${JSON.stringify(revision)} names no commit in the repository.`);
}

function invalid(message: string): ToolError {
  return new ToolError("VALIDATION_ERROR", message, { suggestion: USAGE });
}
