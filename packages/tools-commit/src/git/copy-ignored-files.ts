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
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { errorCode } from "@mcp-sluice/internal/errors";
import { exists } from "../files.js";
import { gitList } from "./git.js";
import { type Entry, LINK_MODE, SUBMODULE_MODE } from "./status.js";

const DEPENDENCIES = new Set(["node_modules", ".venv", "venv"]);
const MAX_COPIED_FILES = 2000;
const MAX_COPIED_BYTES = 64 * 1024 * 1024;

/** The ignored files and folders. Dependencies count even if nobody has told git to ignore them. */
export async function ignoredPaths(top: string): Promise<string[]> {
  const flags = ["--porcelain", "-z", "--no-renames", "-unormal", "--ignored"];
  return (await gitList(top, ["status", ...flags])).flatMap((line) => {
    const path = line.slice(3);
    const isDependency = line.startsWith("??") && DEPENDENCIES.has(basename(path));
    return line.startsWith("!!") || isDependency ? path : [];
  });
}

export async function copyIgnoredFiles(
  top: string,
  copy: string,
  entries: Entry[],
  ignored: string[],
): Promise<void> {
  for (const { mode, path } of entries) {
    if (mode === LINK_MODE) await redirect(join(copy, path), top, copy);
    if (mode === SUBMODULE_MODE && (await exists(join(top, path)))) {
      await copySubmodule(join(top, path), join(copy, path));
      await redirectAll(join(copy, path), top, copy);
    }
  }
  for (const path of ignored) {
    const [source, target] = [resolve(top, path), resolve(copy, path)];
    if (!(await isFree(target))) continue;
    if (basename(source) === "node_modules") await mirrorModules(source, target);
    else if (DEPENDENCIES.has(basename(source))) await link(source, target);
    else if (await isCache(source)) continue;
    else if (await copyOrLink(source, target)) await redirectAll(target, top, copy);
  }
}

/** Through an absolute link into the working tree, a fixer would reach work that is not staged. */
async function redirect(path: string, top: string, copy: string): Promise<void> {
  const text = await readlink(path).catch(() => "");
  if (!isAbsolute(text)) return;
  const inside = relative(top, await realpath(text).catch(() => text));
  if (inside.split(sep)[0] === ".." || isAbsolute(inside)) return;
  await rm(path);
  await symlink(join(copy, inside), path);
}

async function redirectAll(path: string, top: string, copy: string): Promise<void> {
  if (!(await lstat(path)).isDirectory()) return redirect(path, top, copy);
  for (const entry of await readdir(path, { withFileTypes: true })) {
    if (!entry.isFile()) await redirectAll(join(path, entry.name), top, copy);
  }
}

/**
 * Through a link, built code would load the working tree's sources, so only the huge are linked.
 * Resolves to whether it made a copy.
 */
async function copyOrLink(source: string, target: string): Promise<boolean> {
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
    return true;
  } catch {
    await rm(target, { recursive: true, force: true });
    await link(source, target);
    return false;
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
  const mirrored = (await readdir(source, { withFileTypes: true })).map(async (entry) => {
    const [from, to] = [join(source, entry.name), join(target, entry.name)];
    const text = entry.isSymbolicLink() ? await readlink(from) : undefined;
    // A link to a neighbour, as pnpm makes them, may come before the neighbour does.
    const leadsWithin = text !== undefined && resolve(source, text).startsWith(source + sep);
    if (text !== undefined && (leadsWithin || (await exists(resolve(target, text))))) {
      await symlink(text, to, "junction");
    } else if (entry.isDirectory() && entry.name.startsWith("@")) await mirrorModules(from, to);
    else await link(from, to);
  });
  await Promise.all(mirrored);
}

async function link(source: string, target: string): Promise<void> {
  const isFolder = (await stat(source).catch(() => undefined))?.isDirectory();
  await symlink(source, target, isFolder ? "junction" : "file").catch((error: unknown) => {
    // Windows lets few users link a file.
    if (errorCode(error) !== "EPERM") throw error;
    return copyFile(source, target);
  });
}
