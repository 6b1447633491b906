// Gives a copy of the staged files what git does not hold and checks need.
import {
  copyFile,
  cp,
  lstat,
  mkdir,
  readdir,
  readlink,
  realpath,
  rm,
  stat,
  symlink,
} from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { errorCode } from "@mcp-sluice/internal/errors";
import { exists } from "../files.js";
import { gitList } from "./git.js";

const DEPENDENCIES = new Set(["node_modules", ".venv", "venv"]);
const SUBMODULE_MODE = "160000";
const MAX_COPIED_FILES = 2000;
const MAX_COPIED_BYTES = 64 * 1024 * 1024;

export async function copyIgnoredFiles(top: string, copy: string): Promise<void> {
  const [status, entries] = await Promise.all([
    gitList(top, ["status", "--porcelain", "-z", "--no-renames", "-unormal", "--ignored"]),
    gitList(top, ["ls-files", "--stage", "-z"]),
  ]);
  for (const entry of entries.filter((line) => line.startsWith(SUBMODULE_MODE))) {
    const path = entry.slice(entry.indexOf("\t") + 1);
    if (await exists(join(top, path))) await copySubmodule(join(top, path), join(copy, path));
  }
  for (const line of status) {
    const [source, target] = [resolve(top, line.slice(3)), resolve(copy, line.slice(3))];
    const isDependency = DEPENDENCIES.has(basename(source));
    const isWanted = line.startsWith("!!") || (line.startsWith("??") && isDependency);
    if (!isWanted || !(await isFree(target))) continue;
    if (basename(source) === "node_modules") await mirrorModules(source, target);
    else if (isDependency) await link(source, target);
    else if (!(await isCache(source))) await copyOrLink(source, target);
  }
}

/** Through a link, built code would load the working tree's sources. Only the huge are linked. */
async function copyOrLink(source: string, target: string): Promise<void> {
  let [files, bytes] = [0, 0];
  const filter = async (path: string): Promise<boolean> => {
    const info = await lstat(path);
    files++;
    bytes += info.size;
    if (files > MAX_COPIED_FILES || bytes > MAX_COPIED_BYTES) {
      throw new RangeError("Too large to copy.");
    }
    return info.isFile() || info.isDirectory() || info.isSymbolicLink();
  };
  try {
    await cp(source, target, {
      recursive: true,
      verbatimSymlinks: true,
      preserveTimestamps: true,
      filter,
    });
  } catch {
    await rm(target, { recursive: true, force: true });
    await link(source, target);
  }
}

/** Copied and not linked, so that no fixer can reach work that is in it. */
function copySubmodule(source: string, target: string): Promise<void> {
  const filter = (path: string): boolean => basename(path) !== ".git";
  return cp(source, target, { recursive: true, verbatimSymlinks: true, filter });
}

/** Nothing staged is there, and the folder above it is a real one. */
async function isFree(target: string): Promise<boolean> {
  const parent = await realpath(dirname(target)).catch(() => undefined);
  return parent === dirname(target) && !(await lstat(target).catch(() => undefined));
}

/** A cache that goes by file times, as Cargo's does, would take the copy's build for the user's. */
async function isCache(path: string): Promise<boolean> {
  return basename(path) === "__pycache__" || exists(join(path, "CACHEDIR.TAG"));
}

/** A workspace's packages are relative links. Made again here, they lead to the staged packages. */
async function mirrorModules(source: string, target: string): Promise<void> {
  if ((await lstat(source)).isSymbolicLink()) return link(source, target);
  await mkdir(target);
  for (const entry of await readdir(source, { withFileTypes: true })) {
    const [from, to] = [join(source, entry.name), join(target, entry.name)];
    const text = entry.isSymbolicLink() ? await readlink(from) : undefined;
    if (text !== undefined && (await exists(resolve(target, text)))) {
      await symlink(text, to, "junction");
    } else if (entry.isDirectory() && entry.name.startsWith("@")) await mirrorModules(from, to);
    else await link(from, to);
  }
}

async function link(source: string, target: string): Promise<void> {
  const isFolder = (await stat(source).catch(() => undefined))?.isDirectory();
  await symlink(source, target, isFolder ? "junction" : "file").catch((error: unknown) => {
    // Windows lets few users link a file.
    if (errorCode(error) !== "EPERM") throw error;
    return copyFile(source, target);
  });
}
