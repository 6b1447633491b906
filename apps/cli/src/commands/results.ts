import { rm } from "node:fs/promises";
import { join } from "node:path";
import { countVersion1, listFiles, pathsOf } from "@mcp-sluice/clients/results";
import { ToolError } from "@mcp-sluice/internal/errors";
import { stateFolder, userDatabase } from "@mcp-sluice/internal/project";
import { splitPartId } from "@mcp-sluice/output/private";
import { openResultStore } from "@mcp-sluice/server";
import type { Command } from "commander";
import { align, shorten } from "../terminal/bars.js";
import { confirm } from "../terminal/confirm.js";
import { usageError } from "../terminal/exit.js";
import { grouped, printData, printNotice } from "../terminal/print.js";

export function addResultsCommand(program: Command): void {
  const results = program
    .command("results")
    .description("list, print or clear the results that were cut and stored")
    .addHelpText("after", "\nExample:\n  sluice results list");
  results
    .command("list", { isDefault: true })
    .description("list them, newest first")
    .option("--json", "print them as JSON")
    .addHelpText("after", "\nExample:\n  sluice results list")
    .action(list);
  results
    .command("show")
    .description("print one, exactly as it was stored")
    .argument("<id>", "an id from a notice or from the list")
    .addHelpText("after", "\nExample:\n  sluice results show k3m9x2p7q4w8r5t6zb > result.json")
    .action(show);
  results
    .command("clear")
    .description("delete some, or all")
    .argument("[id...]", "the results to delete (default: all)")
    .option("-y, --yes", "at a terminal, do not ask before deleting all")
    .addHelpText("after", "\nExample:\n  sluice results clear")
    .action(clear);
}

function resultsFolder(): string {
  if (!userDatabase().url) return join(stateFolder(), "results");
  throw usageError(
    "With SLUICE_DATABASE_URL, results are in the table sluice_results, and only `show` reads it.",
    "Query that table, or unset the variable to work on the results in files.",
  );
}

function notFound(id: string): ToolError {
  return new ToolError("NOT_FOUND", `No stored result has the id "${id}".`, {
    suggestion: "A result is kept for a day. `sluice results list` shows what is there.",
  });
}

async function list({ json }: { json?: boolean }): Promise<void> {
  const [folder, store] = [resultsFolder(), openResultStore()];
  const results = [];
  for (const result of await listFiles(folder)) {
    // The store knows which have expired or are damaged.
    if (await store.peek?.("", result.id).catch(() => undefined)) results.push(result);
  }
  const older = await countVersion1(folder);
  if (older > 0) {
    printNotice(
      `An earlier release stored ${older} more, without their ids. \`show\` and \`clear\` work on them too.`,
    );
  }
  if (json) return printData(JSON.stringify(results, null, 2));
  if (results.length === 0) return printNotice(older > 0 ? "" : "No result is stored.");
  const rows = results.map(({ id, storedAt, server = "", tool = "", bytes }) => [
    id,
    storedAt.replace(/\.\d+Z$/, "Z"),
    shorten(server),
    shorten(tool),
    grouped(bytes),
  ]);
  printData(align([["id", "stored", "server", "tool", "bytes"], ...rows], 4).join("\n"));
}

async function show(id: string): Promise<void> {
  const result = await openResultStore().get("", splitPartId(id).id);
  if (!result) throw notFound(id);
  // A file or a pipe gets the very bytes, with no line end added.
  if (process.stdout.isTTY) printData(result.text);
  else process.stdout.write(result.text);
}

async function clear(ids: string[], { yes }: { yes?: boolean }): Promise<void> {
  const folder = resultsFolder();
  const chosen = ids.length === 0 ? [pathsOf(folder)] : ids.map((id) => pathsOf(folder, id));
  const paths = await Promise.all(chosen);
  const unknown = ids.find((_, index) => paths[index]?.length === 0);
  if (unknown !== undefined) throw notFound(unknown);
  const mustAsk = ids.length === 0 && !yes && process.stdin.isTTY;
  if (mustAsk && !(await confirm("Delete every stored result? No agent can then read one back."))) {
    return;
  }
  for (const path of paths.flat()) await rm(path, { force: true });
  printData(ids.length === 0 ? "Every stored result was deleted." : `Deleted ${ids.join(", ")}.`);
}
