// The project's files as the checks are planned from them: the staged ones, or the working tree's.
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { openText } from "../files.js";
import { git, type Repository } from "../git/git.js";
import { isRegularFile, projectFiles } from "../git/project-files.js";
import {
  entriesOf,
  inProject,
  isFile,
  modifiedPaths,
  stagedPaths,
  stagedTree,
} from "../git/status.js";

/** All paths are relative to the root. */
export interface ProjectView {
  paths: () => Promise<string[]>;
  /** What the commit adds, changes or removes. In the working tree, every file counts. */
  changed: () => Promise<string[]>;
  /** Those that a command can be given: no deleted file, link or submodule. */
  regular: (paths: string[]) => Promise<string[]>;
  /** Empty for a file that is missing. */
  read: (path: string) => Promise<string>;
}

export function workingView(root: string): ProjectView {
  const changed = once(() => projectFiles(root));
  return {
    // Settings in the root count even if git ignores them.
    paths: once(async () => [...new Set([...(await readdir(root)), ...(await changed())])]),
    changed,
    async regular(paths) {
      const found = await Promise.all(paths.map((path) => isRegularFile(root, path)));
      return paths.filter((_, index) => found[index]);
    },
    read: async (path) => (await openText(join(root, path))).text,
  };
}

// A repository is opened for one run, whose steps share a view until one of them stages a fix.
// The texts that were read outlast even that, as they go by the ids of their content.
type Texts = Map<string, string>;
const lastViews = new WeakMap<Repository, { tree: string; view: ProjectView; texts: Texts }>();

/** What is staged decides, so that an unstaged edit cannot switch a check off. */
export async function stagedView(root: string, repository: Repository): Promise<ProjectView> {
  const tree = await stagedTree(repository);
  const last = lastViews.get(repository);
  if (last?.tree === tree) return last.view;
  const texts: Texts = last?.texts ?? new Map();
  const view = viewOfTree(root, repository, tree, texts);
  lastViews.set(repository, { tree, view, texts });
  return view;
}

function viewOfTree(root: string, repository: Repository, tree: string, texts: Texts): ProjectView {
  const { top, prefix } = repository;
  const entries = once(async () => {
    const inside = (await entriesOf(repository, tree)).filter(({ path }) =>
      path.startsWith(prefix),
    );
    return new Map(inside.map((entry) => [entry.path.slice(prefix.length), entry]));
  });
  const modified = once(() => modifiedPaths(top));
  const readWorking = async (path: string): Promise<string> =>
    (await openText(join(root, path))).text;
  const readStaged = async (path: string): Promise<string> =>
    (await modified()).includes(prefix + path)
      ? (await git(root, ["show", `:./${path}`])).replace(/^\uFEFF/, "")
      : readWorking(path);
  return {
    paths: once(async () => [...new Set([...(await readdir(root)), ...(await entries()).keys()])]),
    changed: once(async () => inProject(repository, await stagedPaths(repository))),
    async regular(paths) {
      const staged = await entries();
      return paths.filter((path) => isFile(staged.get(path)));
    },
    async read(path) {
      const entry = (await entries()).get(path);
      if (!entry || !isFile(entry)) return readWorking(path);
      const text = texts.get(entry.id) ?? (await readStaged(path));
      texts.set(entry.id, text);
      return text;
    },
  };
}

function once<Value>(make: () => Promise<Value>): () => Promise<Value> {
  let made: Promise<Value> | undefined;
  return () => (made ??= make());
}
