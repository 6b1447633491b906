import { ToolError } from "@mcp-sluice/internal/errors";
import type { StepResult } from "@mcp-sluice/tools-commit";
import type { Command } from "commander";
import { addGateRootOption, gateRoot, runGate } from "./commit-gate.js";
import { printData } from "../terminal/print.js";
import type { RootFlag } from "../flags/project-options.js";

export function addCheckCommand(program: Command): void {
  addGateRootOption(program.command("check"))
    .description("run the commit gate's checks on the working tree, changing nothing")
    .addHelpText("after", "\nExample:\n  sluice check")
    .action(check);
}

async function check({ root }: RootFlag): Promise<void> {
  const { checkWorkingTree } = await import("@mcp-sluice/tools-commit/private");
  let steps: StepResult[] | undefined;
  await runGate(async (options) => {
    const result = await checkWorkingTree({ ...options, root: gateRoot(root) });
    steps = result.steps;
    return result.warnings;
  });
  // It was cancelled.
  if (!steps) return;

  const named = (status: StepResult["status"]): string =>
    (steps ?? []).flatMap((step) => (step.status === status ? step.step : [])).join(", ");
  if (named("failed")) {
    throw new ToolError("CHECK_FAILED", `Failed: ${named("failed")}.`, {
      suggestion: "Fix it, and check again.",
    });
  }
  if (!named("passed")) {
    throw new ToolError("NOTHING_CHECKED", "Nothing was checked: no step had a command to run.", {
      suggestion: "`sluice init` shows which checks are detected.",
    });
  }
  printData(`Passed: ${named("passed")}.${named("skipped") && ` Skipped: ${named("skipped")}.`}`);
}
