// The first answer for a command's output. It is the one that a tool's result gets, except that it
// ends with the path of a file, since a shell's user may have no `read_result`.
import { readFile, stat } from "node:fs/promises";
import { stripVTControlCharacters } from "node:util";
import { estimateTokens } from "@mcp-sluice/formatters";
import { decodeForDisplay } from "@mcp-sluice/internal/fs";
import { answerWith } from "@mcp-sluice/output/private";
import { recordUsage } from "../usage.js";

// No client cuts an answer of this size. The strictest shows 10,000 characters of a failure.
const MAX_ANSWER_BYTES = 8000;
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

export async function readOutput(path: string): Promise<string> {
  if ((await stat(path)).size > MAX_OUTPUT_BYTES) throw new Error("The output is over 64 MiB.");
  return decodeForDisplay(await readFile(path));
}

/** `original` is a file that holds the output, and that the client may read. */
export async function firstAnswer(output: string, original: string): Promise<string> {
  const { blocks, notice = "" } = await answerWith(
    stripVTControlCharacters(output),
    {},
    { maxBytes: MAX_ANSWER_BYTES, savedAs: original, throwErrors: true, isAlone: true },
    "overview",
  );
  return [...blocks.map((block) => block.trimEnd()), notice].join("\n").trimEnd();
}

/** Counts one cut output for `sluice status`. */
export function countShell(
  client: string,
  texts: Record<"output" | "clientWouldShow" | "answer", string>,
): void {
  recordUsage({
    server: "shell",
    tool: client,
    calls: 1,
    cut: 1,
    cameIn: estimateTokens(texts.output),
    clientWouldShow: estimateTokens(texts.clientWouldShow),
    shown: estimateTokens(texts.answer),
  });
}
