import { lstat } from "node:fs/promises";
import { join } from "node:path";
import { filesUnder, ifRefused, relativePath } from "../files.js";
import { gitList } from "./git.js";

/** The project's files, relative to its root, without those that git ignores. */
export async function projectFiles(root: string): Promise<string[]> {
  const args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const listed = await gitList(root, args).catch(ifRefused);
  if (!listed) return (await filesUnder(root)).map((path) => relativePath(root, path));
  return [...new Set(listed)].filter((path) => !/(?:^|\/)node_modules\//.test(path)).sort();
}

/** Git also lists a file that was deleted, or that a sparse checkout leaves out. */
export async function filesOnDisk(root: string): Promise<string[]> {
  const paths = await projectFiles(root);
  const found = await Promise.all(paths.map((path) => lstat(join(root, path)).catch(() => {})));
  return paths.filter((_, index) => found[index]);
}

/** Git lists links, submodules and deleted files too. */
export async function isRegularFile(root: string, path: string): Promise<boolean> {
  const found = await lstat(join(root, path)).catch(() => undefined);
  return found?.isFile() ?? false;
}
