import {
  clientsNamed,
  type FilePlan,
  planUnwrap,
  planWrap,
  problemOf,
  SHELL_HOOKS,
  type Step,
} from "@mcp-sluice/clients";
import { projectRoot, shellLine } from "@mcp-sluice/internal/project";
import { maskSecrets } from "@mcp-sluice/internal/text";
import type { Command } from "commander";
import type { RootFlag } from "../flags/project-options.js";
import { confirm } from "../terminal/confirm.js";
import { printData, printNotice } from "../terminal/print.js";
import { addClientArguments, headingOf, INSTALLATION, titleOf } from "./client-scope.js";

interface Flags extends RootFlag {
  dryRun?: boolean;
  yes?: boolean;
  shell?: boolean;
}

function addChangeOptions(command: Command): Command {
  return addClientArguments(command)
    .option("--dry-run", "print the change, and write nothing")
    .option("-y, --yes", "ask nothing");
}

export function addWrapCommand(program: Command): void {
  addChangeOptions(program.command("wrap"))
    .description("put the proxy before each local server in your clients' settings")
    .option("--shell", "also bound the shell tool of Claude Code, Gemini CLI and opencode")
    .addHelpText("after", "\nExamples:\n  sluice wrap\n  sluice wrap claude-code --shell --dry-run")
    .action(wrap);
}

export function addUnwrapCommand(program: Command): void {
  addChangeOptions(program.command("unwrap"))
    .description("take away all that `sluice wrap` added, in every project")
    .addHelpText("after", "\nExamples:\n  sluice unwrap\n  sluice unwrap cursor --yes")
    .action(unwrap);
}

async function wrap(clients: string[], flags: Flags): Promise<void> {
  const plans = await planWrap({ clients, root: projectRoot(flags.root) }, INSTALLATION, flags);
  for (const { name, label } of flags.shell && clients.length > 0 ? clientsNamed(clients) : []) {
    if (!SHELL_HOOKS.has(name)) printNotice(`sluice: the shell of ${label} cannot be wrapped.`);
  }
  if (plans.length === 0) {
    return printData("No server was found in your settings or this project's.");
  }
  if (await carryOut(plans, flags)) {
    printData(
      "Restart those clients. `sluice status` checks the servers; `sluice unwrap` undoes this.",
    );
  }
}

async function unwrap(clients: string[], flags: Flags): Promise<void> {
  const plans = await planUnwrap({ clients, root: projectRoot(flags.root) });
  if (plans.length === 0) return printData("Nothing is wrapped.");
  if (await carryOut(plans, flags)) printData("Restart those clients.");
}

/** Shows the change, asks, and writes. Returns whether any file was written. */
async function carryOut(plans: FilePlan[], { dryRun, yes }: Flags): Promise<boolean> {
  printData(`${plans.map(describe).join("\n\n")}\n\n`);
  if (plans.some(({ problem }) => problem)) process.exitCode = 1;
  const changing = plans.filter(({ save }) => save);
  const files = changing.length === 1 ? "1 file" : `${changing.length} files`;
  if (changing.length === 0 || dryRun || !(yes || (await confirm(`Change ${files}?`)))) {
    printData(dryRun ? `This would change ${files}.` : "Nothing was changed.");
    return false;
  }
  let hasWritten = false;
  for (const { path, save } of changing) {
    try {
      await save?.();
      printData(`Changed ${path}`);
      hasWritten = true;
    } catch (error) {
      printNotice(`sluice: ${path} was not changed. ${problemOf(error)}`);
      process.exitCode = 1;
    }
  }
  return hasWritten;
}

function describe({ client, path, steps, problem, caution }: FilePlan): string {
  const lines = [
    headingOf(client.name, path),
    problem && `  leave the whole file: ${problem}`,
    caution && `  ${caution}`,
    ...steps.flatMap(describeStep),
  ];
  return lines.filter(Boolean).join("\n");
}

function describeStep(step: Step): string[] {
  const { action, before, after, detail } = step;
  const spelt = (sign: string, words?: string[]): string[] =>
    words ? [`    ${sign} ${maskSecrets(shellLine(words))}`] : [];
  const title = `  ${action} ${titleOf(step)}${detail ? `: ${detail}` : ""}`;
  return [title, ...spelt("-", before), ...spelt("+", after)];
}
