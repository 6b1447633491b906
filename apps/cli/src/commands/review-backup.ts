import { lstat, writeFile } from "node:fs/promises";
import { errorMessage, ifMissing, ToolError } from "@mcp-sluice/internal/errors";
import { writeFileAtomic } from "@mcp-sluice/internal/fs";
import type { Command } from "commander";
import { printData, printNotice } from "../terminal/print.js";
import { type EncodingFlag, encodingOption, readInput } from "../terminal/read-input.js";
import { withStorage } from "./review-storage.js";

export function addBackupCommands(review: Command): void {
  review
    .command("export")
    .description("write every project and its history as one JSON file")
    .argument("[file]", "where to write it (default: stdout)")
    .action(exportTo);
  review
    .command("import")
    .description("load such a file into a database that has no project")
    .argument("[file]", "the backup (default: stdin)")
    .addOption(encodingOption())
    .action(importFrom);
}

async function exportTo(file = "-"): Promise<void> {
  const { exportReviews } = await import("@mcp-sluice/tools-review");
  const json = await withStorage(exportReviews);
  if (file === "-") return printData(json);
  await save(file, json).catch((error: unknown) => {
    throw new ToolError("UNWRITABLE_FILE", `Cannot write ${file}: ${errorMessage(error)}.`, {
      suggestion: "Name a file in a folder that you can write to, and that has room.",
    });
  });
  printNotice(`Wrote ${file}.`);
}

/** An older backup is replaced whole or not at all. A link, pipe or device is written through. */
async function save(file: string, json: string): Promise<void> {
  const existing = await lstat(file).catch(ifMissing);
  if (existing && !existing.isFile()) return writeFile(file, json);
  return writeFileAtomic(file, json, { private: true, durable: true });
}

async function importFrom(file: string | undefined, flags: EncodingFlag): Promise<void> {
  const { importReviews } = await import("@mcp-sluice/tools-review");
  const json = await readInput(file, flags);
  const counts = await withStorage((storage) => importReviews(storage, json));
  const { projects, workItems, reviews, events } = counts;
  printNotice(
    `Imported projects: ${projects}, work items: ${workItems}, reviews: ${reviews}, events: ${events}.`,
  );
}
