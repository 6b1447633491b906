import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import type { AgentName, HookChange } from "@mcp-sluice/failure/hooks";
import { AGENT_NAMES, AGENTS } from "@mcp-sluice/failure/private-hooks";
import { tryParse } from "@mcp-sluice/internal/json";
import { type Command, Option } from "commander";
import { answerEvent } from "../answer-event.js";
import { gateRoot, runGate, stagedApproval } from "./commit-gate.js";
import { usageError } from "../terminal/exit.js";
import { OWN_PATH } from "../own-path.js";
import { printData, printNotice } from "../terminal/print.js";
import { addRootOption, type RootFlag } from "../flags/project-options.js";

const loadHooks = (): Promise<typeof import("@mcp-sluice/failure/hooks")> =>
  import("@mcp-sluice/failure/hooks");

export function addHookCommand(program: Command): void {
  const hook = program
    .command("hook")
    .description("make git and coding agents obey a halt")
    .addHelpText("after", "\nExample:\n  sluice hook install");
  addRootOption(hook.command("install"))
    .description("add hooks to git, Claude Code, Codex and Gemini CLI, keeping those already there")
    .addHelpText("after", "\nExample:\n  sluice hook install --root ~/code/shop")
    .option("--checks", "also make a plain git commit check what is staged")
    .addOption(
      new Option("--agent <names...>", "only these agents (default: all)").choices(
        AGENT_NAMES.map((name) => AGENTS[name].client),
      ),
    )
    .action(installHooks);
  addRootOption(hook.command("uninstall"))
    .description("remove them again")
    .addHelpText("after", "\nExample:\n  sluice hook uninstall")
    .action(uninstall);
  addRootOption(hook.command("pre-commit"))
    .description("check what is staged, as git's pre-commit hook")
    .addHelpText("after", "\nExample:\n  sluice hook pre-commit")
    .action(preCommit);
  hook
    .command("approval")
    .description("refuse what is staged if it needs an approval that it lacks, as in a merge")
    .addHelpText("after", "\nExample:\n  sluice hook approval")
    .action(approval);
  hook
    .command("shell")
    .description("answer one event of the hook that `sluice wrap --shell` installs, from stdin")
    .argument("<client>", "claude-code, gemini-cli or opencode")
    .addHelpText("after", "\nExample:\n  sluice hook shell claude-code < event.json")
    .action(async (client: string) => {
      const event = await readEvent("sluice wrap --shell");
      await (await import("../answer-shell.js")).answerShell(client, event);
    });
  for (const name of AGENT_NAMES) {
    addRootOption(hook.command(name))
      .description(`answer one ${AGENTS[name].label} hook event from stdin`)
      .addHelpText("after", `\nExample:\n  sluice hook ${name} < event.json`)
      .action((flags: RootFlag) => answer(name, flags));
  }
}

export async function installHooks({
  root,
  checks,
  agent: clients,
}: RootFlag & { checks?: boolean; agent?: string[] }): Promise<void> {
  const agents = AGENT_NAMES.filter((name) => clients?.includes(AGENTS[name].client) ?? true);
  // Absolute paths, since a hook's PATH is not the shell's, and a missing command blocks nothing.
  const sluice = [process.execPath, OWN_PATH];
  const changes = await (await loadHooks()).installHooks({ root, sluice, checks, agents });
  report(changes, "installed", "already installed");
  if (changes.some(({ hook, changed }) => hook === "codex" && changed)) {
    printNotice("sluice: Codex runs new hooks only after you have trusted them, with /hooks.");
  }
  if (!changes.some(({ hook }) => hook === "git")) {
    printNotice(
      "sluice: this is no git repository, so there is no git hook. Install again after git init.",
    );
  }
}

async function uninstall({ root }: RootFlag): Promise<void> {
  report(await (await loadHooks()).uninstallHooks({ root }), "removed", "not installed");
}

async function preCommit({ root }: RootFlag): Promise<void> {
  // Git names these for a hook that stays at the top, and the checks run git in other folders.
  const { env } = process;
  if (env.GIT_INDEX_FILE) env.GIT_INDEX_FILE = resolve(env.GIT_INDEX_FILE);
  if (env.GIT_DIR) {
    env.GIT_DIR = resolve(env.GIT_DIR);
    env.GIT_WORK_TREE = resolve(env.GIT_WORK_TREE ?? ".");
  }
  const { checkBeforeCommit } = await import("@mcp-sluice/tools-commit/private");
  // An agent's CLAUDE_PROJECT_DIR may be another checkout than the one that is committing.
  await runGate((options) => checkBeforeCommit({ ...options, root: gateRoot(root ?? ".") }));
}

async function approval(): Promise<void> {
  const { checkApproval } = await import("@mcp-sluice/tools-commit/private");
  await checkApproval(process.cwd(), stagedApproval);
}

async function answer(agent: AgentName, { root }: RootFlag): Promise<void> {
  await answerEvent(agent, await readEvent("sluice hook install"), root);
}

async function readEvent(installer: string): Promise<unknown> {
  if (process.stdin.isTTY) {
    throw usageError("This command reads a hook event on stdin.", `\`${installer}\` sets it up.`);
  }
  return tryParse((await text(process.stdin)).trim());
}

function report(changes: HookChange[], done: string, unchanged: string): void {
  for (const { hook, path, changed, problem } of changes) {
    const label = hook === "git" ? "git hook" : `${AGENTS[hook].label} hooks`;
    if (problem) printNotice(`sluice: the ${label} could not be ${done}: ${problem}`);
    else printData(`${label} ${changed ? done : unchanged}: ${path}`);
  }
}
