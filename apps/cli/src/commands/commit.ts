import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { errorMessage, ToolError } from "@mcp-sluice/internal/errors";
import { decodeText } from "@mcp-sluice/internal/fs";
import { type Command, Option } from "commander";
import { addGateRootOption, gateRoot, runGate } from "./commit-gate.js";
import { usageError } from "../terminal/exit.js";
import { printData, printNotice } from "../terminal/print.js";

interface CommitFlags {
  message?: string;
  file?: string;
  all?: boolean;
  amend?: boolean;
  root?: string;
  note?: string;
  addEntry?: string;
  completeEntry?: string;
}

export function addCommitCommand(program: Command): void {
  addGateRootOption(program.command("commit"))
    .description("check what is staged, then commit it")
    .option("-m, --message <message>", "the message; repeat for more paragraphs", addParagraph)
    .addOption(
      new Option("-F, --file <file>", "read the message from a file, or - for stdin").conflicts(
        "message",
      ),
    )
    .option("-a, --all", "stage the changes to tracked files first")
    .option("--amend", "replace the last commit; with no message, keep its own")
    .option("--note <text>", "add a note to the memory bank's progress.md")
    .option("--add-entry <text>", "add an entry to the roadmap")
    .option("--complete-entry <words>", "tick the roadmap's entry that has these words")
    .addHelpText("after", "\nExample:\n  sluice commit -m 'Round prices to cents'")
    .action(commit);
}

function addParagraph(paragraph: string, earlier: string | undefined): string {
  return earlier === undefined ? paragraph : `${earlier}\n\n${paragraph}`;
}

async function commit({ file, ...flags }: CommitFlags): Promise<void> {
  const message = file === undefined ? flags.message : await readMessage(file);
  if (message === undefined && !flags.amend) {
    throw usageError("A commit needs a message.", "Give it with -m <message> or -F <file>.");
  }
  const { runCommitProcedure } = await import("@mcp-sluice/tools-commit/private");
  let [id, place] = ["", ""];
  await runGate(async (options) => {
    const root = gateRoot(flags.root);
    const result = await runCommitProcedure({ ...flags, ...options, message, root });
    id = result.commit;
    place = `${result.branch ?? "a detached HEAD"} in ${result.repository}`;
    return result.warnings ?? [];
  });
  // Off a terminal it prints the id alone, for scripts.
  if (process.stderr.isTTY) printNotice(`Committed to ${place}.`);
  printData(id);
}

async function readMessage(file: string): Promise<string> {
  if (file === "-") return decodeText(await buffer(process.stdin), "The message");
  const bytes = await readFile(file).catch((error: unknown) => {
    throw new ToolError("FILE_ERROR", `The message cannot be read: ${errorMessage(error)}`, {
      suggestion: "Give -F the path of a text file, or - for stdin.",
    });
  });
  return decodeText(bytes, file);
}
