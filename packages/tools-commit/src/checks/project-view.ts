// The project's files as the checks are planned from them: the staged ones, or the working tree's.
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { type Detected, detectChecks, type Files } from "../detect/detect.js";
import { openText } from "../files.js";
import { readBlobs } from "../git/blobs.js";
import type { Repository } from "../git/git.js";
import { filesOnDisk, isRegularFile } from "../git/project-files.js";
import { entriesOf, inProject, isFile, stagedPaths, stagedTree } from "../git/status.js";

/** All paths are relative to the root. */
export interface ProjectView {
  isStaged: boolean;
  paths: () => Promise<string[]>;
  /** What the commit adds, changes or removes. In the working tree, every file counts. */
  changed: () => Promise<string[]>;
  /** Those that a command can be given: no deleted file, link or submodule. */
  regular: (paths: string[]) => Promise<string[]>;
  detected: () => Promise<Detected>;
}

/** What is staged, for one run. Its steps share a view until one of them stages a fix. */
export interface StagedProject {
  repository: Repository;
  view: () => Promise<ProjectView>;
}

export function workingView(root: string): ProjectView {
  const changed = once(() => filesOnDisk(root));
  // Settings in the root count even if git ignores them.
  const paths = once(async () => [...new Set([...(await readdir(root)), ...(await changed())])]);
  const read: Files["read"] = (wanted) =>
    Promise.all(wanted.map((path) => readWorking(root, path)));
  return {
    isStaged: false,
    paths,
    changed,
    async regular(wanted) {
      const found = await Promise.all(wanted.map((path) => isRegularFile(root, path)));
      return wanted.filter((_, index) => found[index]);
    },
    detected: once(async () => detectChecks({ paths: await paths(), read })),
  };
}

/** What is staged decides, so that an unstaged edit cannot switch a check off. */
export function stagedProject(root: string, repository: Repository): StagedProject {
  // A fix seldom changes a manifest, so the texts are kept from view to view, by their blobs' ids.
  const texts = new Map<string, string>();
  let last: { tree: string; view: ProjectView } | undefined;
  return {
    repository,
    async view() {
      const tree = await stagedTree(repository);
      if (last?.tree !== tree) last = { tree, view: viewOfTree(root, repository, tree, texts) };
      return last.view;
    },
  };
}

function viewOfTree(
  root: string,
  repository: Repository,
  tree: string,
  texts: Map<string, string>,
): ProjectView {
  const { prefix } = repository;
  const entries = once(async () => {
    const inside = (await entriesOf(repository, tree)).filter(({ path }) =>
      path.startsWith(prefix),
    );
    return new Map(inside.map((entry) => [entry.path.slice(prefix.length), entry]));
  });
  const paths = once(async () => [
    ...new Set([...(await readdir(root)), ...(await entries()).keys()]),
  ]);
  async function read(wanted: string[]): Promise<string[]> {
    const staged = await entries();
    const unread = wanted
      .flatMap((path) => staged.get(path) ?? [])
      .filter((entry) => isFile(entry) && !texts.has(entry.id));
    const blobs = await readBlobs(repository, unread);
    for (const [index, { id }] of unread.entries()) texts.set(id, blobs[index] ?? "");
    // A link, or a file of the root that git does not track, has no text in the tree.
    return Promise.all(
      wanted.map(async (path) => texts.get(staged.get(path)?.id ?? "") ?? readWorking(root, path)),
    );
  }
  return {
    isStaged: true,
    paths,
    changed: once(async () => inProject(repository, await stagedPaths(repository))),
    async regular(wanted) {
      const staged = await entries();
      return wanted.filter((path) => isFile(staged.get(path)));
    },
    detected: once(async () => detectChecks({ paths: await paths(), read })),
  };
}

async function readWorking(root: string, path: string): Promise<string> {
  return (await openText(join(root, path))).text;
}

function once<Value>(make: () => Promise<Value>): () => Promise<Value> {
  let made: Promise<Value> | undefined;
  return () => (made ??= make());
}
