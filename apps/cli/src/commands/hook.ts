import { text } from "node:stream/consumers";
import type { HookChange } from "@mcp-sluice/failure/hooks";
import { tryParse } from "@mcp-sluice/internal/json";
import type { Command } from "commander";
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
    .action(install);
  addRootOption(hook.command("uninstall"))
    .description("remove them again")
    .addHelpText("after", "\nExample:\n  sluice hook uninstall")
    .action(uninstall);
  addRootOption(hook.command("claude"))
    .description("answer one Claude Code hook event from stdin")
    .addHelpText("after", "\nExample:\n  sluice hook claude < event.json")
    .action(answerEvent);
}

async function install({ root }: RootFlag): Promise<void> {
  // Absolute paths, since a hook's PATH is not the shell's, and a missing command blocks nothing.
  const sluice = [process.execPath, OWN_PATH];
  const changes = await (await loadHooks()).installHooks({ root, sluice });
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
