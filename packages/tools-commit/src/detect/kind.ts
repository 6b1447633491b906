import { posix } from "node:path";
import { parse, TomlError } from "smol-toml";
import type { Check, CheckName } from "../checks/settings.js";

export type Command = Omit<Check, "cwd">;
type Commands = Partial<Record<CheckName, (Command | false | undefined)[]>>;

/** A folder that holds a manifest. */
export interface Project {
  /** Relative to the root, and empty for the root itself. */
  folder: string;
  /** Whether a path at any depth in it matches. */
  holds: (pattern: RegExp) => boolean;
  /** Whether a name directly in it matches. */
  has: (pattern: RegExp) => boolean;
  /** One of the files that its kind `reads`. Empty if it is missing. */
  read: (name: string) => string;
}

export interface Found {
  folder: string;
  commands: Commands;
  /** The folders of the projects that it uses, a change to which may break it. */
  uses: string[];
}

/** One language's way to find its checks. */
export interface Kind {
  manifest: RegExp;
  /** The names of the files in a project's folder whose text it needs. */
  reads: string[];
  /** Gets all projects of its kind at once, since one may cover or use another. */
  find: (projects: Project[]) => Found[];
}

export function command(program: string, ...args: string[]): Command {
  return { words: [program, ...args], needs: [program] };
}

export function isInside(path: string, folder: string): boolean {
  return path !== folder && (folder === "" || path.startsWith(`${folder}/`));
}

/** The folders that a manifest names by a path such as `../lib`. */
export function pathsIn(manifest: string, folder: string): string[] {
  const paths: string[] = manifest.match(/\.\.\/[^\s"',]+/g) ?? [];
  return paths.map((path) => posix.join(folder, path).replace(/\/$/, ""));
}

/** The settings in a TOML file. A broken file has none, and its own tool will say what is wrong. */
export function readToml(text: string): unknown {
  try {
    return parse(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    if (error instanceof TomlError) return {};
    throw error;
  }
}

/** The text under one `[heading]` of an INI file, or undefined if there is none. */
export function section(text: string, heading: string): string | undefined {
  return text.split(/^[ \t]*(?=\[[\w.-]+\])/m).find((part) => part.startsWith(`[${heading}]`));
}
