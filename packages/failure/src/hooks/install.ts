import { existsSync } from "node:fs";
import { errorMessage, ToolError } from "@mcp-sluice/internal/errors";
import { projectRoot, shellLine } from "@mcp-sluice/internal/project";
import { locate } from "../state/locations.js";
import { editAgentSettings, type SettingsEdit } from "./agent-settings.js";
import { AGENT_NAMES, type AgentName } from "./agents.js";
import { git, hookFolders } from "./git.js";
import {
  CHECKS_HOOK_NAME,
  checksHook,
  HALT_HOOK_NAME,
  guardHooks,
  installGitHook,
  PATCH_HOOK_NAME,
  uninstallGitHook,
} from "./git-hook.js";
import { isInstalledElsewhere, recordHooks } from "./missing.js";

export interface HookOptions {
  /** The project. Default: `CLAUDE_PROJECT_DIR`, then the working directory. */
  root?: string;
  /** The program and arguments that start `sluice`. Default: `["sluice"]`. */
  sluice?: string[];
  /** Also makes a plain `git commit` check what is staged. */
  checks?: boolean;
  /** The agents to give hooks. Default: `["claude"]`. */
  agents?: readonly AgentName[];
}

export interface HookChange {
  hook: "git" | AgentName;
  path: string;
  /** False when it was as wanted already. */
  changed: boolean;
  /** Why these settings were left alone. */
  problem?: string;
}

/** Adds the git hooks, if the project is in a repository, and the agents' hooks. */
export async function installHooks({
  root,
  sluice = ["sluice"],
  checks = false,
  agents = ["claude"],
}: HookOptions = {}): Promise<HookChange[]> {
  const project = existingRoot(root);
  // Whatever can be refused is refused before the first write.
  const edits = await planEdits(project, agents, sluice);
  const folders = await hookFolders(project);
  const gitHooks = folders.length > 0 ? guardHooks(shellLine(sluice)) : [];
  if (checks && folders.length > 0) {
    // Git runs a hook at the top of whichever worktree is committing.
    const prefix = `./${await git(project, "rev-parse", "--show-prefix")}`;
    gitHooks.push(checksHook(shellLine([...sluice, "hook", "pre-commit", "--root", prefix])));
  }

  const changes: HookChange[] = [];
  for (const folder of folders) {
    for (const hook of gitHooks) {
      changes.push({ hook: "git", ...(await installGitHook(folder, hook)) });
    }
  }
  changes.push(...(await saveAll(edits)));
  const saved = edits.filter(({ problem }) => !problem).map(({ hook }) => hook);
  const hooks = [...gitHooks.map(({ name }) => name), ...saved];
  await recordHooks(locate({ root: project }).root, { hooks, sluice });
  return changes;
}

/** Removes them all, and leaves everything else as it was. */
export async function uninstallHooks({
  root,
}: Pick<HookOptions, "root"> = {}): Promise<HookChange[]> {
  const project = existingRoot(root);
  const edits = await planEdits(project, AGENT_NAMES, undefined);
  const changes: HookChange[] = [];
  // All worktrees of a repository run the same git hooks.
  const isShared = await isInstalledElsewhere(locate({ root: project }).root);
  for (const folder of isShared ? [] : await hookFolders(project)) {
    for (const name of [HALT_HOOK_NAME, PATCH_HOOK_NAME, CHECKS_HOOK_NAME]) {
      const change = await uninstallGitHook(folder, name);
      if (change.changed || name === HALT_HOOK_NAME) changes.push({ hook: "git", ...change });
    }
  }
  changes.push(
    ...(await saveAll(edits, isShared)).filter(
      ({ hook, changed, problem }) => changed || problem || hook === "claude",
    ),
  );
  await recordHooks(locate({ root: project }).root);
  return changes;
}

function existingRoot(root: string | undefined): string {
  const project = projectRoot(root);
  if (!existsSync(project)) throw new ToolError("HOOK_ERROR", `There is no folder ${project}.`);
  return project;
}

type AgentEdit = SettingsEdit & Pick<HookChange, "hook" | "problem">;

/**
 * A fault in the first agent's settings is thrown. A fault in another's is only reported, since
 * the project may not use that agent at all.
 */
function planEdits(
  root: string,
  agents: readonly AgentName[],
  sluice: string[] | undefined,
): Promise<AgentEdit[]> {
  const plan = async (hook: AgentName, index: number): Promise<AgentEdit> => {
    try {
      return { hook, ...(await editAgentSettings(root, hook, sluice)) };
    } catch (error) {
      if (index === 0) throw error;
      return {
        hook,
        path: root,
        changed: false,
        problem: errorMessage(error),
        save: async () => {},
      };
    }
  };
  return Promise.all(agents.map(plan));
}

async function saveAll(edits: AgentEdit[], staysExcluded = false): Promise<HookChange[]> {
  for (const { save } of edits) await save(staysExcluded);
  return edits.map(({ save: _save, ...change }) => change);
}
