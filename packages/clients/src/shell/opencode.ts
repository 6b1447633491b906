// The other end of the plugin in opencode-plugin.ts, which puts what is printed here in the result.
import type { Fields } from "@mcp-sluice/internal/json";
import { countShell, firstAnswer, readOutput } from "./first-answer.js";

// It says here that the command timed out or was cancelled.
const REMARKS = /\n\n<shell_metadata>\n[^<]*<\/shell_metadata>$/;
const END_LENGTH = 200;

export async function answerOpencode(event: Fields): Promise<string | undefined> {
  const { outputPath, exit, output: clientWouldShow } = event;
  if (typeof outputPath !== "string" || typeof clientWouldShow !== "string") return undefined;
  const output = await readOutput(outputPath);
  const remarks = REMARKS.exec(clientWouldShow)?.[0] ?? "";
  // opencode shows the end of the output, which must not be lost if its file stops short of that.
  const end = clientWouldShow.slice(0, clientWouldShow.length - remarks.length).slice(-END_LENGTH);
  if (!output.endsWith(end)) return undefined;
  const status = typeof exit === "number" ? `\nExit code: ${exit}` : "";
  const answer = (await firstAnswer(output, outputPath)) + status + remarks;
  countShell("opencode", { output, answer, clientWouldShow });
  return answer;
}
