import type { Proposal } from "@mcp-sluice/tools-commit/private";
import type { Command } from "commander";
import { addGateRootOption, gateRoot } from "../commit-gate.js";
import { printData } from "../print.js";
import type { RootFlag } from "../project-options.js";
import { installHooks } from "./hook.js";

export function addInitCommand(program: Command): void {
  addGateRootOption(program.command("init"))
    .description("detect a project's checks, and write the commit gate's settings and hooks")
    .addHelpText("after", "\nExample:\n  sluice init")
    .action(init);
}

async function init(flags: RootFlag): Promise<void> {
  const { proposeSettings, saveSettings } = await import("@mcp-sluice/tools-commit/private");
  const root = gateRoot(flags.root);
  const proposal = await proposeSettings(root);
  printData(describe(proposal));

  const { path, changed, kept } = await saveSettings(root, proposal);
  printData(`settings ${changed ? "written" : "unchanged"}: ${path}`);
  if (kept.length > 0) printData(`kept as you had them: ${kept.join(", ")}`);

  // A hook manager owns the pre-commit hook, and would overwrite an edit or commit it.
  const { managers } = proposal;
  await installHooks({ root, checks: managers.length === 0 });
  if (managers.length === 0) return;
  printData(
    `The pre-commit hook is left to ${managers.join(" and ")}. ` +
      "To run these checks on a plain `git commit` too, add `sluice hook pre-commit` there.",
  );
}

function describe({ found }: Proposal): string {
  if (found.length === 0) {
    return 'No check was detected. Add your commands under "commit.checks" in sluice.config.json.';
  }
  const lines = found.map(({ step, command, cwd, leftOut }) => {
    const remark = leftOut ? `  (left out: ${leftOut})` : "";
    return `  ${step.padEnd(11)}${cwd && `${cwd}: `}${command}${remark}`;
  });
  return ["Detected:", ...lines].join("\n");
}
