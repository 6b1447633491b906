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

/** What is staged decides, so that an unstaged edit cannot switch a check off. */
export function stagedView(root: string, repository: Repository): ProjectView {
  const entries = once(async () => entriesOf(repository, await stagedTree(repository)));
  const modified = once(() => modifiedPaths(repository.top));
  return {
    paths: once(async () => {
      const staged = (await entries()).map(({ path }) => path);
      return [...new Set([...(await readdir(root)), ...inProject(repository, staged)])];
    }),
    changed: once(async () => inProject(repository, await stagedPaths(repository))),
    async regular(paths) {
      const files = new Set((await entries()).filter(isFile).map(({ path }) => path));
      return paths.filter((path) => files.has(repository.prefix + path));
    },
    async read(path) {
      const fromTop = repository.prefix + path;
      const isEdited =
        (await modified()).includes(fromTop) &&
        (await entries()).some((entry) => entry.path === fromTop);
      if (!isEdited) return (await openText(join(root, path))).text;
      return (await git(root, ["show", `:./${path}`])).replace(/^\uFEFF/, "");
    },
  };
}

function once<Value>(make: () => Promise<Value>): () => Promise<Value> {
  let made: Promise<Value> | undefined;
  return () => (made ??= make());
}
