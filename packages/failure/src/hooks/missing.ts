// Notices hooks that were installed and have gone, as when husky rewrites its folder.
import { existsSync } from "node:fs";
import { mkdir, readFile, rm } from "node:fs/promises";
import { dirname, isAbsolute, join } from "node:path";
import { writeFileAtomic } from "@mcp-sluice/internal/fs";
import { fieldsOf, tryParse } from "@mcp-sluice/internal/json";
import { shellLine, sluiceCommand } from "@mcp-sluice/internal/project";
import { locate } from "../state/locations.js";
import { hasAgentHooks } from "./agent-settings.js";
import { AGENT_NAMES, AGENTS } from "./agents.js";
import { hookFolders } from "./git.js";
import { CHECKS_HOOK_NAME, hasGitHook } from "./git-hook.js";

interface Installed {
  /** The names of git hooks and of agents. */
  hooks: string[];
  /** The program and arguments that they start. */
  sluice: string[];
}

const recordPath = (root: string): string =>
  join(locate({ root }).controlFolders()[0], "hooks.json");

/** Projects are kept apart, since the worktrees and subfolders of a repository share this file. */
async function readRecord(root: string): Promise<Record<string, unknown>> {
  const text = await readFile(recordPath(root), "utf8").catch(() => "");
  return fieldsOf(fieldsOf(tryParse(text)).projects);
}

async function installedIn(root: string): Promise<Installed> {
  const { hooks = [], sluice = [] } = fieldsOf((await readRecord(root))[root]);
  return { hooks: [hooks].flat().map(String), sluice: [sluice].flat().map(String) };
}

/** Adds to what is known to be installed. With nothing given, it forgets the project. */
export async function recordHooks(root: string, added?: Installed): Promise<void> {
  const hooks = new Set([...(await installedIn(root)).hooks, ...(added?.hooks ?? [])]);
  const { [root]: _earlier, ...projects } = await readRecord(root);
  if (added) projects[root] = { hooks: [...hooks], sluice: added.sluice };
  if (Object.keys(projects).length === 0) return rm(recordPath(root), { force: true });
  await mkdir(dirname(recordPath(root)), { recursive: true });
  await writeFileAtomic(recordPath(root), `${JSON.stringify({ version: 1, projects })}\n`);
}

export async function isInstalledElsewhere(root: string): Promise<boolean> {
  return Object.keys(await readRecord(root)).some((other) => other !== root && existsSync(other));
}

/** One sentence for each hook that was installed and would no longer run, then how to put them back. */
export async function missingHooks(options: { root?: string } = {}): Promise<string[]> {
  const { root } = locate(options);
  const { hooks, sluice } = await installedIn(root);
  const expected = new Set(hooks);
  const problems: string[] = [];
  for (const name of AGENT_NAMES) {
    if (expected.delete(name) && !(await hasAgentHooks(root, name))) {
      problems.push(`The ${AGENTS[name].label} hooks are missing.`);
    }
  }
  const [folder] = expected.size > 0 ? await hookFolders(root) : [];
  for (const name of expected) {
    if (folder && !(await hasGitHook(folder, name))) {
      problems.push(`The git hook ${name} is missing.`);
    }
  }
  const gone = sluice.filter((word) => isAbsolute(word) && !existsSync(word));
  problems.push(...gone.map((path) => `The hooks run ${path}, which is gone.`));
  const agents = AGENT_NAMES.filter((name) => hooks.includes(name));
  const flags = [
    ...(hooks.includes(CHECKS_HOOK_NAME) ? ["--checks"] : []),
    "--root",
    root,
    "--agent",
    ...(agents.length > 0 ? agents : AGENT_NAMES.slice(0, 1)).map((name) => AGENTS[name].client),
  ];
  const repair = `To put that right, run: ${sluiceCommand()} hook install ${shellLine(flags)}`;
  return problems.length > 0 ? [...problems, repair] : [];
}
