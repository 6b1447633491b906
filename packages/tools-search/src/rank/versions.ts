// Projects keep an old major version beside the current one, with much the same names and words.
import type { Role } from "./roles.js";

const IN_VERSION = /^((?:.*?\/)??)v(\d+)\/(.+)/s;

interface VersionFolder {
  parent: string;
  number: number;
  paths: string[];
  /** How many of its files have a namesake in the parent. */
  twins: number;
}

/** The role of each file in a folder such as `v3/` that a later version replaces. */
export function oldVersions(paths: readonly string[]): Map<string, Role> {
  const all = new Set(paths);
  const folders = new Map<string, VersionFolder>();
  const latest = new Map<string, number>();
  for (const path of paths) {
    const [, parent, digits, rest] = IN_VERSION.exec(path) ?? [];
    if (parent === undefined) continue;
    const number = Number(digits);
    const folder = folders.get(parent + number) ?? { parent, number, paths: [], twins: 0 };
    folders.set(parent + number, folder);
    folder.paths.push(path);
    if (all.has(parent + rest)) folder.twins++;
    latest.set(parent, Math.max(number, latest.get(parent) ?? 0));
  }

  const old = [...folders.values()].filter(
    // From `v2/` on, a copy of its parent is the newer one, as Go's modules have it.
    ({ parent, number, paths: own, twins }) =>
      number < (latest.get(parent) ?? 0) || (number <= 1 && twins > own.length / 2),
  );
  return new Map(
    old.flatMap(({ number, paths: own }) => {
      const role = { weight: 0.5, askedBy: new RegExp(`^(?:v${number}|legacy|old(?:er)?)$`) };
      return own.map((path) => [path, role] as const);
    }),
  );
}
