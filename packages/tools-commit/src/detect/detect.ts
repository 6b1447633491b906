import { posix } from "node:path";
import { CHECKS, type Check, type CheckName } from "../checks/settings.js";
import { go } from "./go.js";
import { type Found, isInside, type Kind, type Project } from "./kind.js";
import { node } from "./node.js";
import { python } from "./python.js";
import { rust } from "./rust.js";

const KINDS: Kind[] = [node, python, go, rust];

// A manifest in one of these is someone else's, or a test's input.
const NOT_OWN =
  /(?:^|\/)(?:\.[^/]+|node_modules|venv|vendor|third_party|testdata|(?:__)?fixtures(?:__)?|templates?)\//;
// People seldom install these with the rest of the project.
const SIDE_PROJECT =
  /(?:^|\/)(?:examples?|samples?|demos?|playgrounds?|bench(?:es|marks?)?)(?:\/|$)/;
const SETTINGS_FILES = "*.{json,yaml,yml,toml,lock,work}";

/** All paths are relative to the root. */
export interface Files {
  paths: string[];
  /** Gets all that detection needs at once, since each call may start git. */
  read: (paths: string[]) => Promise<string[]>;
}

/** Each step's commands, for the projects in the root and below it. */
export type Detected = Record<CheckName, Check[]>;

export async function detectChecks({ paths, read }: Files): Promise<Detected> {
  const folders = byFolder(paths);
  const wanted = KINDS.flatMap((kind) =>
    foldersOf(kind, paths)
      .flatMap((folder) => folders.get(folder) ?? [])
      .filter((path) => kind.reads.includes(nameOf(path))),
  );
  const texts = new Map((await read(wanted)).map((text, index) => [wanted[index], text]));
  const projectIn = (folder: string): Project => ({
    folder,
    holds: (pattern) => paths.some((path) => isInside(path, folder) && pattern.test(path)),
    has: (pattern) => (folders.get(folder) ?? []).some((path) => pattern.test(nameOf(path))),
    read: (name) => texts.get(posix.join(folder, name)) ?? "",
  });

  const detected: Detected = { fix_errors: [], format: [], type_check: [], quality: [], tests: [] };
  for (const kind of KINDS) {
    const found = kind.find(foldersOf(kind, paths).map(projectIn));
    for (const project of found) {
      const scope = { cwd: project.folder, ...scopeOf(project, found) };
      for (const step of CHECKS) {
        const commands = project.commands[step] ?? [];
        detected[step].push(...commands.flatMap((one) => (one ? { ...scope, ...one } : [])));
      }
    }
  }
  return detected;
}

export function countProjects(paths: string[]): number {
  return KINDS.reduce((sum, kind) => sum + foldersOf(kind, paths).length, 0);
}

function foldersOf({ manifest }: Kind, paths: string[]): string[] {
  const manifests = paths.filter((path) => manifest.test(nameOf(path)) && !NOT_OWN.test(path));
  return [...byFolder(manifests).keys()].sort();
}

function byFolder(paths: string[]): Map<string, string[]> {
  const folders = new Map<string, string[]>();
  for (const path of paths) {
    const folder = path.slice(0, Math.max(0, path.lastIndexOf("/")));
    const inFolder = folders.get(folder) ?? [];
    inFolder.push(path);
    folders.set(folder, inFolder);
  }
  return folders;
}

function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** A project in a subfolder is for its own files, those that it uses, and the settings above it. */
function scopeOf({ folder, uses }: Found, all: Found[]): Pick<Check, "glob" | "vitalFor"> {
  if (folder === "") return {};
  const used = new Set(uses);
  for (const other of used) {
    for (const next of all.find((found) => found.folder === other)?.uses ?? []) used.add(next);
  }
  const outside = [...used]
    .map((other) => posix.relative(`/${folder}`, `/${other}`))
    .filter((path) => path.startsWith(".."))
    .map((path) => `${path.replace(/[*?()[\]{}!+@|]/g, "\\$&")}/**`);
  const above = folder.split("/").map((_, depth) => "../".repeat(depth + 1) + SETTINGS_FILES);
  const code = ["**", ...outside];
  return { glob: [...code, ...above], vitalFor: SIDE_PROJECT.test(folder) ? [] : code };
}
