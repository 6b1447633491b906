import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, relative, sep } from "node:path";

/** Whether `path` is the folder or lies inside it. No link is followed. */
export function holds(folder: string, path: string): boolean {
  const steps = relative(folder, path);
  return steps.split(sep)[0] !== ".." && !isAbsolute(steps);
}

/** The path with its links followed, or as it was given if it does not exist. */
export function realOrSame(path: string): string {
  return existsSync(path) ? realpathSync(path) : path;
}
