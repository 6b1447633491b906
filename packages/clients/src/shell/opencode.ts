// The other end of the plugin in opencode-plugin.ts, which puts what is printed here in the result.
import type { Fields } from "@mcp-sluice/internal/json";
import { countShell, firstAnswer, readOutput } from "./first-answer.js";

// It says here that the command timed out or was cancelled.
const REMARKS = /\n<(?:bash|shell)_metadata>\n[^<]*<\/(?:bash|shell)_metadata>\s*$/;

export async function answerOpencode(event: Fields): Promise<string | undefined> {
  const { outputPath, exit, output: clientWouldShow } = event;
  if (typeof outputPath !== "string" || typeof clientWouldShow !== "string") return undefined;
  const output = await readOutput(outputPath);
  const status = typeof exit === "number" ? `\nExit code: ${exit}` : "";
  const remarks = REMARKS.exec(clientWouldShow)?.[0] ?? "";
  const answer = (await firstAnswer(output, outputPath)) + status + remarks;
  countShell("opencode", { output, answer, clientWouldShow });
  return answer;
}
