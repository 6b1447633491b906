// index.ts is built as CommonJS, and reaches the rest of the CLI, which is ES modules, through here.
import type { AgentName } from "@mcp-sluice/failure/hooks";
import { setSluiceCommand } from "@mcp-sluice/internal/project";
import { OWN_PATH } from "./own-path.js";

setSluiceCommand([process.execPath, OWN_PATH]);

export async function runProgram(args: string[]): Promise<void> {
  await (await import("./program.js")).runProgram(args);
}

export async function answerEvent(agent: AgentName, event: unknown): Promise<void> {
  await (await import("./answer-event.js")).answerEvent(agent, event);
}

export async function answerShell(client: string, event: unknown): Promise<void> {
  await (await import("./answer-shell.js")).answerShell(client, event);
}
