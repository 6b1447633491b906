import { answerShellEvent } from "@mcp-sluice/clients/shell";
import { fieldsOf } from "@mcp-sluice/internal/json";
import { printNotice } from "./terminal/print.js";

/** Prints the answer to one event of a client's shell hook, if there is one. */
export async function answerShell(client: string, event: unknown): Promise<void> {
  const answer = await answerShellEvent(client, fieldsOf(event), printNotice);
  if (answer) process.stdout.write(answer);
}
