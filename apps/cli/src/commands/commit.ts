import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { ToolError } from "@mcp-sluice/internal/errors";
import { projectRoot } from "@mcp-sluice/internal/project";
import type { StepResult } from "@mcp-sluice/tools-commit";
import type { Command } from "commander";
import { printData, printNotice } from "../print.js";

const EXIT_ON_SIGNAL = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };

interface CommitFlags {
  message: string;
  root?: string;
  note?: string;
  addEntry?: string;
  completeEntry?: string;
}

export function addCommitCommand(program: Command): void {
  program
    .command("commit")
    .description("check what is staged, then commit it")
    .requiredOption(
      "-m, --message <message>",
      "the message; repeat for more paragraphs",
      addParagraph,
    )
    .option("--root <dir>", "the project (default: CLAUDE_PROJECT_DIR, then the nearest one above)")
    .option("--note <text>", "add a note to the memory bank's progress.md")
    .option("--add-entry <text>", "add an entry to the roadmap")
    .option("--complete-entry <words>", "tick the roadmap's entry that has these words")
    .addHelpText("after", "\nExample:\n  sluice commit -m 'Round prices to cents'")
    .action(commit);
}

function addParagraph(paragraph: string, earlier: string | undefined): string {
  return earlier === undefined ? paragraph : `${earlier}\n\n${paragraph}`;
}

async function commit(flags: CommitFlags): Promise<void> {
  const stop = new AbortController();
  let stopCode: number | undefined;
  for (const [name, code] of Object.entries(EXIT_ON_SIGNAL)) {
    // Not `once`: npm passes on a Ctrl-C that the terminal has sent here too.
    process.on(name, () => {
      stopCode ??= code;
      stop.abort();
    });
  }

  const { runCommitProcedure } = await import("@mcp-sluice/tools-commit");
  try {
    const result = await runCommitProcedure({
      ...flags,
      root: projectRoot(flags.root || process.env.CLAUDE_PROJECT_DIR || nearestProject()),
      signal: stop.signal,
      progress: (_done, _total, message) => printNotice(`...     ${message}`),
      onStep: printStep,
    });
    printData(result.commit);
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    if (error.code === "CHECK_FAILED") throw withoutOutput(error);
    if (error.code !== "CANCELLED" || stopCode === undefined) throw error;
    printNotice("sluice: Cancelled. Nothing was committed.");
    process.exitCode = stopCode;
  }
}

/** People commit from any folder, and a subfolder alone would have no checks to run. */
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
  const [summary = ""] = message.split("\n");
  return new ToolError(code, summary, { suggestion: "Fix it, stage the fix, and commit again." });
}
