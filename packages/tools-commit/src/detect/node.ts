import { posix } from "node:path";
import { ToolError } from "@mcp-sluice/internal/errors";
import { isRecord, readJson } from "@mcp-sluice/internal/json";
import { parse as parseJsonc } from "jsonc-parser";
import { CHECKS, type CheckName } from "../checks/settings.js";
import { at } from "../config-values.js";
import { ifRefused } from "../files.js";
import {
  type Command,
  command,
  type Found,
  isInside,
  type Kind,
  type Project,
  pathsIn,
} from "./kind.js";

const SCRIPTS: Record<CheckName, string[]> = {
  fix_errors: ["lint:fix", "fix"],
  format: ["format:fix", "format:write", "fmt:fix", "format", "fmt"],
  type_check: ["typecheck", "type-check", "check-types"],
  quality: ["lint"],
  tests: ["test"],
};
const SHELL_WORDS = /^(?:cd|echo|exit|export|set|source|exec|eval|command|if|for|while|case|\.)$/;
const PLAIN_TSC =
  /^tsc(?: +(?:--noEmit|--pretty|(?:-p|--project) +(?:\.\/?|(?:\.\/)?tsconfig\.json)))*$/;
const EVERY_MEMBER = /^(?:--workspaces|-ws|--ws|-r|--recursive)$/;
const RUNNER_WORDS = /^(?:npm|pnpm|run|--if-present|--parallel|--silent)$/;

interface Package extends Project {
  /** Undefined if it is not valid JSON. */
  manifest: Record<string, unknown> | undefined;
  text: string;
}

export const node: Kind = {
  manifest: /^package\.json$/,
  reads: ["package.json", "tsconfig.json"],
  find(projects) {
    const packages = projects.map(readPackage);
    return packages.map((own) => describe(own, packages));
  },
};

function readPackage(project: Project): Package {
  const text = project.read("package.json");
  const refuse = (problem: string): ToolError =>
    new ToolError("CONFIG_ERROR", `package.json ${problem}.`, {
      suggestion: "Correct package.json.",
    });
  try {
    const manifest = readJson(text, refuse);
    return { ...project, text, manifest: isRecord(manifest) ? manifest : {} };
  } catch (error) {
    // One broken manifest in a subfolder should stop only the commits that touch that folder.
    if (project.folder === "") throw error;
    return { ...project, text, manifest: ifRefused(error) };
  }
}

function describe(own: Package, packages: Package[]): Found {
  const { folder, manifest } = own;
  if (!manifest) return { folder, commands: { quality: [command("npm", "run")] }, uses: [] };
  const workspaces = packages.filter(
    (other) => isWorkspace(other) && isInside(folder, other.folder),
  );
  const members = isWorkspace(own)
    ? packages.filter((other) => isInside(other.folder, folder))
    : [];
  const commands: Found["commands"] = {};
  for (const check of CHECKS) {
    // A workspace's own command stands for its members', unless all it does is to start them.
    const isCovered = workspaces.some((above) => covers(above, folder, check));
    const isLeftToMembers = members.length > 0 && fansOut(own, check);
    if (!isCovered && !isLeftToMembers) commands[check] = [commandOf(own, check)];
  }
  if (testsLoadBuild(own, members)) commands.tests = [buildOf(own), ...(commands.tests ?? [])];

  const named = usedBy(own, packages).map((other) => other.folder);
  return { folder, commands, uses: [...named, ...pathsIn(own.text, folder)] };
}

function usedBy(own: Package, packages: Package[]): Package[] {
  const fields = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
  const needed = fields.flatMap((field) => Object.keys(recordAt(own, field)));
  return packages.filter((other) => needed.includes(String(other.manifest?.name)));
}

/** A test that imports a member by its built files would find none, or those of older code. */
function testsLoadBuild(workspace: Package, members: Package[]): boolean {
  const all = [workspace, ...members];
  if (members.length === 0 || !all.some((each) => scriptOf(each, "tests"))) return false;
  return all
    .flatMap((each) => usedBy(each, members))
    .filter(({ manifest }) =>
      /\.[cm]?js"/.test(JSON.stringify([manifest?.exports ?? manifest?.main])),
    )
    .some(({ folder }) => refersTo(workspace, folder));
}

function covers(workspace: Package, member: string, check: CheckName): boolean {
  const found = commandOf(workspace, check);
  if (!found || fansOut(workspace, check)) return false;
  return !found.builds || refersTo(workspace, member);
}

function refersTo(workspace: Package, member: string): boolean {
  return referencesOf(workspace).some((path) => `${path}/`.startsWith(`${member}/`));
}

/** The projects that its tsconfig.json refers to, relative to the root. */
function referencesOf({ folder, read }: Package): string[] {
  const text = read("tsconfig.json");
  const references = text.includes('"references"') && at(parseJsonc(text), "references");
  if (!Array.isArray(references)) return [];
  return references.map((reference) => posix.join(folder, String(at(reference, "path"))));
}

function commandOf(own: Package, check: CheckName): Command | false {
  const script = scriptOf(own, check);
  const isPlainTsc = check === "type_check" && (!script || PLAIN_TSC.test(script.text));
  if (isPlainTsc && referencesOf(own).length > 0) return buildOf(own);
  if (!script) {
    const isTyped = check === "type_check" && own.has(/^tsconfig\.json$/);
    return isTyped && { ...command("tsc", "--noEmit"), packages: packagesOf(own) };
  }
  const text = runsAlone(own, script.name) ? script.text : undefined;
  if (own.has(/^\.pnp\.c?js$/)) return { ...command("yarn", "run", script.name), script: text };
  const program = /^([\w.-]+)(?:\s|$)/.exec(script.text)?.[1];
  const needs = program && !SHELL_WORDS.test(program) ? ["npm", program] : ["npm"];
  return {
    words: ["npm", "run", "--silent", script.name],
    needs,
    script: text,
    packages: packagesOf(own),
  };
}

/** Only a build follows references. Without --force it would trust the files' times. */
function buildOf(own: Package): Command {
  const runner = own.has(/^\.pnp\.c?js$/) ? command("yarn", "tsc") : command("tsc");
  const words = [...runner.words, "--build", "--force"];
  return { ...runner, words, builds: true, packages: packagesOf(own) };
}

function packagesOf(own: Package): string[] {
  return ["dependencies", "devDependencies"].flatMap((field) => Object.keys(recordAt(own, field)));
}

function scriptOf(own: Package, check: CheckName): { name: string; text: string } | undefined {
  const scripts = recordAt(own, "scripts");
  const name = SCRIPTS[check].find((candidate) => typeof scripts[candidate] === "string");
  const text = String(scripts[name ?? ""]);
  // `npm init` writes a test script that only fails.
  return name === undefined || text.includes("no test specified") ? undefined : { name, text };
}

/** Whether the script is just `npm run <itself> --workspaces` or `pnpm -r <itself>`. */
function fansOut(own: Package, check: CheckName): boolean {
  const script = scriptOf(own, check);
  if (!script || !runsAlone(own, script.name)) return false;
  const words = script.text.split(/\s+/).filter((word) => !RUNNER_WORDS.test(word));
  return (
    words.length === 2 &&
    words.includes(script.name) &&
    words.some((word) => EVERY_MEMBER.test(word))
  );
}

function runsAlone(own: Package, name: string): boolean {
  const scripts = recordAt(own, "scripts");
  return !(`pre${name}` in scripts || `post${name}` in scripts);
}

function isWorkspace({ manifest, has }: Package): boolean {
  return manifest?.workspaces !== undefined || has(/^pnpm-workspace\.yaml$/);
}

function recordAt({ manifest }: Package, field: string): Record<string, unknown> {
  const value = manifest?.[field];
  return isRecord(value) ? value : {};
}
