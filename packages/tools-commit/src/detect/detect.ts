import { posix } from "node:path";
import type { ProjectView } from "../checks/project-view.js";
import type { Check, CheckName } from "../checks/settings.js";
import { go } from "./go.js";
import type { Found, Kind, Project } from "./kind.js";
import { node } from "./node.js";
import { python } from "./python.js";
import { rust } from "./rust.js";

const KINDS: Kind[] = [node, python, go, rust];

// A manifest in one of these is someone else's, or a test's input.
const NOT_OWN =
  /(?:^|\/)(?:\.[^/]+|node_modules|venv|vendor|third_party|testdata|(?:__)?fixtures(?:__)?|templates?)\//;
const SETTINGS_FILES = "*.{json,yaml,yml,toml,lock,work}";

/** The step's commands for each project in the root or below it. */
export async function detectChecks(view: ProjectView, check: CheckName): Promise<Check[]> {
  const paths = await view.paths();
  const checks: Check[] = [];
  for (const kind of KINDS) {
    const projects = foldersOf(kind, paths).map((folder) => projectIn(folder, paths, view));
    const found = await kind.find(projects);
    for (const project of found) {
      const commands = (project.commands[check] ?? []).flatMap((command) => command || []);
      const scope = { cwd: project.folder, glob: globsOf(project, found) };
      checks.push(...commands.map((command) => ({ ...command, ...scope })));
    }
  }
  return checks;
}

export function countProjects(paths: string[]): number {
  return KINDS.flatMap((kind) => foldersOf(kind, paths)).length;
}

function foldersOf({ manifest }: Kind, paths: string[]): string[] {
  const manifests = paths.filter(
    (path) => manifest.test(path.slice(path.lastIndexOf("/") + 1)) && !NOT_OWN.test(path),
  );
  return [...new Set(manifests.map((path) => path.replace(/\/?[^/]*$/, "")))].sort();
}

function projectIn(folder: string, all: string[], view: ProjectView): Project {
  const prefix = folder && `${folder}/`;
  const paths = all
    .filter((path) => path.startsWith(prefix))
    .map((path) => path.slice(prefix.length));
  const names = paths.filter((path) => !path.includes("/"));
  return {
    folder,
    paths,
    has: (pattern) => names.some((name) => pattern.test(name)),
    read: async (name) => (names.includes(name) ? view.read(prefix + name) : ""),
  };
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
