import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import type { HookChange } from "@mcp-sluice/failure/hooks";
import { tryParse } from "@mcp-sluice/internal/json";
import type { Command } from "commander";
import { gateRoot, runGate } from "../commit-gate.js";
import { usageError } from "../exit.js";
import { OWN_PATH } from "../own-path.js";
import { printData, printNotice } from "../print.js";
import { addRootOption, type RootFlag } from "../project-options.js";

const loadHooks = (): Promise<typeof import("@mcp-sluice/failure/hooks")> =>
  import("@mcp-sluice/failure/hooks");

export function addHookCommand(program: Command): void {
  const hook = program
    .command("hook")
    .description("make git and Claude Code obey a halt")
    .addHelpText("after", "\nExample:\n  sluice hook install");
  addRootOption(hook.command("install"))
    .description("add the git hook and the Claude Code hooks, keeping those already there")
    .addHelpText("after", "\nExample:\n  sluice hook install --root ~/code/shop")
    .option("--checks", "also make a plain git commit check what is staged")
    .action(installHooks);
  addRootOption(hook.command("uninstall"))
    .description("remove them again")
    .addHelpText("after", "\nExample:\n  sluice hook uninstall")
    .action(uninstall);
  addRootOption(hook.command("pre-commit"))
    .description("check what is staged, as git's pre-commit hook")
    .addHelpText("after", "\nExample:\n  sluice hook pre-commit")
    .action(preCommit);
  addRootOption(hook.command("claude"))
    .description("answer one Claude Code hook event from stdin")
    .addHelpText("after", "\nExample:\n  sluice hook claude < event.json")
    .action(answerEvent);
}

export async function installHooks({
  root,
  checks,
}: RootFlag & { checks?: boolean }): Promise<void> {
  // Absolute paths, since a hook's PATH is not the shell's, and a missing command blocks nothing.
  const sluice = [process.execPath, OWN_PATH];
  const changes = await (await loadHooks()).installHooks({ root, sluice, checks });
  report(changes, "installed", "already installed");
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

async function answerEvent({ root }: RootFlag): Promise<void> {
  if (process.stdin.isTTY) {
    throw usageError(
      "This command reads a hook event on stdin.",
      "`sluice hook install` sets it up.",
    );
  }
  const input = (await text(process.stdin)).trim();
  // An event that cannot be read must still be denied during a halt, so it is not an error.
  const event = tryParse(input);
  const output = await (await loadHooks()).claudeHook(event, { root });
  if (Object.keys(output).length > 0) printData(JSON.stringify(output));
}

function report(changes: HookChange[], done: string, unchanged: string): void {
  for (const { hook, path, changed } of changes) {
    printData(
      `${hook === "git" ? "git hook" : "Claude Code hooks"} ${changed ? done : unchanged}: ${path}`,
    );
  }
}
