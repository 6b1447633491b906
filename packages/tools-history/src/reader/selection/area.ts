// The working directories whose sessions a query covers.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, join, posix, resolve, win32 } from "node:path";
import { gitFolders } from "@mcp-sluice/internal/fs";

const WINDOWS_PATH = /^(?:[a-z]:[\\/]|\\\\)/i;
const CLAUDE_WORKTREE = /[\\/]\.claude[\\/]worktrees[\\/].*$/;

export interface Area {
  /** The roots themselves, all that lies below them too, or every project. */
  reach: "exact" | "below" | "everywhere";
  /** Each root in every spelling under which an agent may have recorded it. */
  paths: string[];
  /** The same, to compare with the result of `comparable`. */
  roots: string[];
  /** A part that is left out. */
  except?: Area;
}

export const EVERYWHERE: Area = { reach: "everywhere", paths: [], roots: [] };

/** Transcripts from Windows can be read anywhere. */
export function absoluteRoot(given: string): string {
  return isWindowsPath(given) ? win32.resolve(given) : resolve(given);
}

export function projectArea(root: string): Promise<Area> {
  return areaOf("exact", [root]);
}

/** Undefined for a root that holds the home folder, since all of a person's projects lie below it. */
export async function repositoryArea(root: string): Promise<Area | undefined> {
  const real = await realpath(root).catch(() => root);
  if (holdsHome(root) || holdsHome(real)) return undefined;
  // A worktree that Claude Code made shows its repository even after it was removed.
  const tops = [root, root.replace(CLAUDE_WORKTREE, ""), ...checkoutsOf(real)];
  return areaOf(
    "below",
    tops.filter((top) => top !== "" && !holdsHome(top)),
  );
}

export function covers(area: Area, cwd: string | undefined): boolean {
  if (area.reach === "everywhere") return true;
  if (cwd === undefined || (area.except && covers(area.except, cwd))) return false;
  const path = comparable(cwd);
  return area.roots.some((root) => (area.reach === "exact" ? root === path : isWithin(root, path)));
}

export function isWithin(root: string, path: string): boolean {
  if (!path.startsWith(root)) return false;
  return path === root || /[\\/]/.test(path.slice(root.length - 1, root.length + 1));
}

export function comparable(path: string): string {
  return isWindowsPath(path) ? win32.normalize(path).toLowerCase() : path;
}

export function isWindowsPath(path: string): boolean {
  return WINDOWS_PATH.test(path);
}

/** A path from a call's input, which some agents give from the working directory. */
export function pathFrom(cwd: string | undefined, path: string): string {
  if (cwd === undefined) return path;
  return (isWindowsPath(cwd) ? win32 : posix).resolve(cwd, path);
}

async function areaOf(reach: Area["reach"], roots: string[]): Promise<Area> {
  const real = await Promise.all(roots.map((root) => realpath(root).catch(() => root)));
  const paths = [...new Set([...roots, ...real].flatMap((path) => [path, path.normalize("NFC")]))];
  return { reach, paths, roots: [...new Set(paths.map(comparable))] };
}

function holdsHome(path: string): boolean {
  return dirname(path) === path || isWithin(comparable(path), comparable(homedir()));
}

/** The checkout that holds the folder, its main checkout and every linked worktree. */
function checkoutsOf(folder: string): string[] {
  let top = folder;
  while (!existsSync(join(top, ".git"))) {
    top = dirname(top);
    if (holdsHome(top)) return [];
  }
  const { common } = gitFolders(top);
  const main = basename(common) === ".git" ? [dirname(common)] : [];
  const list = join(common, "worktrees");
  const linked = (existsSync(list) ? readdirSync(list) : [])
    .map((name) => join(list, name, "gitdir"))
    .filter((pointer) => existsSync(pointer))
    .map((pointer) => dirname(resolve(dirname(pointer), readFileSync(pointer, "utf8").trim())));
  return [top, ...main, ...linked];
}
