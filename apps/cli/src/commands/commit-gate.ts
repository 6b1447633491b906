// What `sluice commit`, `sluice check`, `sluice init` and the pre-commit hook share.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { ToolError } from "@mcp-sluice/internal/errors";
import { projectRoot } from "@mcp-sluice/internal/project";
import type { CommitOptions, StagedApproval, StepResult } from "@mcp-sluice/tools-commit";
import type { Command } from "commander";
import { withStorage } from "./review-storage.js";
import { printNotice } from "../terminal/print.js";

const EXIT_ON_SIGNAL = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };

type GateOptions = Pick<CommitOptions, "signal" | "progress" | "onStep" | "stagedApproval">;

export function addGateRootOption(command: Command): Command {
  return command.option(
    "--root <dir>",
    "the project (default: CLAUDE_PROJECT_DIR, then the nearest one above)",
  );
}

/** People commit from any folder, and a subfolder alone would have no checks to run. */
export function gateRoot(given: string | undefined): string {
  return projectRoot(given || process.env.CLAUDE_PROJECT_DIR || nearestProject());
}

/**
 * Runs steps, which a signal cancels. `work` resolves to warnings. A terminal shows each step as it
 * goes. Anywhere else, the warnings come first, and then only the steps that have something to say.
 */
export async function runGate(work: (options: GateOptions) => Promise<string[]>): Promise<void> {
  const stop = new AbortController();
  let stopCode: number | undefined;
  for (const [name, code] of Object.entries(EXIT_ON_SIGNAL)) {
    // Not `once`: npm passes on a Ctrl-C that the terminal has sent here too.
    process.on(name, () => {
      stopCode ??= code;
      stop.abort();
    });
  }

  const isLive = process.stderr.isTTY && process.env.TERM !== "dumb";
  const held: StepResult[] = [];
  const showStatus = (text: string): void => {
    if (isLive) process.stderr.write(`\r\u001b[K${text}`);
  };
  function onStep(step: StepResult): void {
    showStatus("");
    if (step.status === "skipped") return;
    // The commit's own line waits, so that the warnings stand before it.
    if (isLive && step.step !== "commit") printStep(step);
    else if (isLive || step.status === "failed" || step.detail !== "") held.push(step);
  }
  // Git may ask for a passphrase during the last step, and a status would overwrite the question.
  const progress: GateOptions["progress"] = (_done, _total, message = "") =>
    showStatus(message.startsWith("commit") ? "" : `...     ${message}`);

  try {
    const warnings = await work({ signal: stop.signal, progress, onStep, stagedApproval });
    for (const warning of warnings) printNotice(`sluice: ${warning}`);
  } catch (error) {
    showStatus("");
    if (!(error instanceof ToolError)) throw error;
    if (error.code === "CHECK_FAILED") throw withoutOutput(error);
    if (error.code !== "CANCELLED" || stopCode === undefined) throw error;
    printNotice("sluice: Cancelled. Nothing was committed.");
    process.exitCode = stopCode;
  } finally {
    held.forEach(printStep);
  }
}

export const stagedApproval: StagedApproval = async (root) => {
  const review = await import("@mcp-sluice/tools-review");
  return withStorage((storage) => review.stagedApproval(storage, root));
};

function nearestProject(): string {
  for (let folder = process.cwd(); dirname(folder) !== folder; folder = dirname(folder)) {
    if (["sluice.config.json", ".git"].some((name) => existsSync(join(folder, name)))) {
      return folder;
    }
  }
  return process.cwd();
}

function printStep({ step, status, detail }: StepResult): void {
  const gap = status === "failed" || detail.includes("\n") ? "\n" : ": ";
  printNotice(`${status.padEnd(7)} ${step}${detail && gap}${detail}`);
}

/** The failed step has printed all of it already. */
function withoutOutput({ code, message }: ToolError): ToolError {
  const [summary = ""] = message.split("\n", 1);
  return new ToolError(code, summary, { suggestion: "Fix it, stage the fix, and commit again." });
}
