import { stringifyJson } from "@mcp-sluice/internal/json";
import type { Answer } from "@mcp-sluice/output/private";
import { printData, printNotice } from "./print.js";

/** Prints the data to stdout, and the notice, if there is one, to stderr. */
export function printAnswer({ blocks, notice = "", next }: Answer): void {
  for (const block of blocks) printData(block);
  printNotice(notice);
  if (!next || !process.stderr.isTTY) return;
  const args = stringifyJson(next).replaceAll("'", "\\u0027");
  printNotice(`From a shell: sluice call read_result '${args}'`);
}
