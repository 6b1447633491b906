import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Proposal } from "@mcp-sluice/tools-commit/private";
import type { Command } from "commander";
import { addGateRootOption, gateRoot } from "./commit-gate.js";
import { printData } from "../terminal/print.js";
import type { RootFlag } from "../flags/project-options.js";
import { installHooks } from "./hook.js";

export function addInitCommand(program: Command): void {
  addGateRootOption(program.command("init"))
    .description("detect a project's checks, and write the commit gate's settings and hooks")
    .option("--dry-run", "show what it would do, and write nothing")
    .addHelpText("after", "\nExample:\n  sluice init")
    .action(init);
}

async function init(flags: RootFlag & { dryRun?: boolean }): Promise<void> {
  const { proposeSettings, saveSettings } = await import("@mcp-sluice/tools-commit/private");
  const root = gateRoot(flags.root);
  const proposal = await proposeSettings(root);
  printData(describe(proposal));
  const agents = agentsInUse(root);
  printData(
    `Agents in use: ${agents.join(", ") || "none"}. To add one, run \`sluice hook install --agent <name>\`.`,
  );

  const { path, changed, kept } = await saveSettings(root, proposal, flags);
  const written = flags.dryRun ? "would be written" : "written";
  printData(`settings ${changed ? written : "unchanged"}: ${path}`);
  if (kept.length > 0) printData(`kept as you had them: ${kept.join(", ")}`);

  if (proposal.wholeSteps.size > 0) {
    printData(
      `The root's commands for ${[...proposal.wholeSteps].join(", ")} check the whole repository at each commit. ` +
        'To narrow one, list it under "commit.checks" with a "glob" and "{files}", or for each package with a "cwd".',
    );
  }
  await addHooks(proposal, async (checks) => {
    if (!flags.dryRun) return installHooks({ root, checks, agent: agents });
    printData(`hooks would be installed for: ${["git", ...agents].join(", ")}`);
  });
}

async function addHooks(
  { managers, trackedHooks }: Proposal,
  install: (checks: boolean) => Promise<void>,
): Promise<void> {
  // A hook manager would overwrite an edit of the pre-commit hook, and a team would commit it.
  const [tracked] = trackedHooks.filter((path) => path.endsWith("pre-commit"));
  const owner = managers.join(" and ") || tracked;
  const haltHook = trackedHooks.find((path) => path !== tracked);
  if (haltHook) {
    printData(
      `No hook was installed, since git tracks ${haltHook}. ` +
        "`sluice hook install` adds a block to it, which is safe to commit. Until then, a halt does not stop git.",
    );
  } else await install(!owner);
  if (!owner) return;
  printData(
    `The pre-commit hook is left to ${owner}. ` +
      "To run these checks on a plain `git commit` too, add `sluice hook pre-commit` there.",
  );
}

/** Those that have files in the project, or that have kept sessions on this machine. */
function agentsInUse(root: string): string[] {
  const { CLAUDE_CONFIG_DIR, CODEX_HOME, GEMINI_CLI_HOME } = process.env;
  const signs = {
    "claude-code": [
      join(root, ".claude"),
      join(root, "CLAUDE.md"),
      join(CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "projects"),
    ],
    codex: [join(root, ".codex"), join(CODEX_HOME || join(homedir(), ".codex"), "sessions")],
    "gemini-cli": [
      join(root, ".gemini"),
      join(root, "GEMINI.md"),
      join(GEMINI_CLI_HOME || homedir(), ".gemini", "tmp"),
    ],
  };
  return Object.entries(signs).flatMap(([agent, paths]) => (paths.some(existsSync) ? agent : []));
}

function describe({ found }: Proposal): string {
  if (found.length === 0) {
    return 'No check was detected. Add your commands under "commit.checks" in sluice.config.json.';
  }
  const lines = found.map(({ step, label, leftOut, manager, missing }) => {
    const lack = missing ? `  (${missing} is not installed)` : "";
    const managed = manager ? `  (at a commit, ${manager} runs it)` : "";
    const remark = leftOut ? `  (left out: ${leftOut})` : managed + lack;
    return `  ${step.padEnd(11)}${label}${remark}`;
  });
  return ["Detected now, and again at each commit:", ...lines].join("\n");
}
