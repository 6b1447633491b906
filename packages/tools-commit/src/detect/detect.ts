import { posix } from "node:path";
import type { ProjectView } from "../checks/project-view.js";
import type { Check, CheckName } from "../checks/settings.js";
import type { Config } from "../config.js";
import { go } from "./go.js";
import { type Found, isInside, type Kind, type Project } from "./kind.js";
import { node } from "./node.js";
import { python } from "./python.js";
import { rust } from "./rust.js";

const KINDS: Kind[] = [node, python, go, rust];

// A manifest in one of these is someone else's, or a test's input.
const NOT_OWN =
  /(?:^|\/)(?:\.[^/]+|node_modules|venv|vendor|third_party|testdata|(?:__)?fixtures(?:__)?|templates?)\//;
const SETTINGS_FILES = "*.{json,yaml,yml,toml,lock,work}";

/** A project in the root or below it. */
export interface Detected {
  /** The paths of the files that mark it as a project. */
  manifests: string[];
  checks: Partial<Record<CheckName, Check[]>>;
}

// Each step asks, and one look at the manifests answers them all.
const detected = new WeakMap<ProjectView, Detected[]>();

export async function detectProjects(view: ProjectView): Promise<Detected[]> {
  const projects = detected.get(view) ?? (await findProjects(view));
  detected.set(view, projects);
  return projects;
}

/** Whether the project came after the settings were written. */
export function isNew({ manifests }: Detected, { knownProjects }: Config): boolean {
  return knownProjects !== undefined && !manifests.some((path) => knownProjects.includes(path));
}

export function countProjects(paths: string[]): number {
  return KINDS.reduce((sum, kind) => sum + manifestsOf(kind, paths).size, 0);
}

async function findProjects(view: ProjectView): Promise<Detected[]> {
  const paths = await view.paths();
  const folders = byFolder(paths);
  const projectIn = (folder: string): Project => ({
    folder,
    holds: (pattern) => paths.some((path) => isInside(path, folder) && pattern.test(path)),
    has: (pattern) => (folders.get(folder) ?? []).some((path) => pattern.test(nameOf(path))),
    async read(name) {
      const path = posix.join(folder, name);
      return folders.get(folder)?.includes(path) ? view.read(path) : "";
    },
  });

  const projects: Detected[] = [];
  for (const kind of KINDS) {
    const manifests = manifestsOf(kind, paths);
    const found = await kind.find([...manifests.keys()].sort().map(projectIn));
    for (const project of found) {
      const scope = { cwd: project.folder, glob: globsOf(project, found) };
      const checks = Object.entries(project.commands).map(([step, commands]) => [
        step,
        commands.flatMap((command) => (command ? { ...command, ...scope } : [])),
      ]);
      projects.push({
        manifests: manifests.get(project.folder) ?? [],
        checks: Object.fromEntries(checks),
      });
    }
  }
  return projects;
}

function manifestsOf({ manifest }: Kind, paths: string[]): Map<string, string[]> {
  return byFolder(paths.filter((path) => manifest.test(nameOf(path)) && !NOT_OWN.test(path)));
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
function globsOf({ folder, uses }: Found, all: Found[]): string[] | undefined {
  if (folder === "") return undefined;
  const used = new Set(uses);
  for (const other of used) {
    for (const next of all.find((found) => found.folder === other)?.uses ?? []) used.add(next);
  }
  const outside = [...used]
    .map((other) => posix.relative(`/${folder}`, `/${other}`))
    .filter((path) => path.startsWith(".."))
    .map((path) => `${path.replace(/[*?()[\]{}!+@|]/g, "\\$&")}/**`);
  const above = folder.split("/").map((_, depth) => "../".repeat(depth + 1) + SETTINGS_FILES);
  return ["**", ...outside, ...above];
}
