import { text } from "node:stream/consumers";
import { type AgentName, agentHook } from "@mcp-sluice/failure/hooks";
import { tryParse } from "@mcp-sluice/internal/json";

/** Reads one hook event of an agent from stdin, and prints the answer, if there is one. */
export async function answerEvent(agent: AgentName, root?: string): Promise<void> {
  try {
    // An event that cannot be read must still be denied during a halt, so it is not an error.
    const event = tryParse((await text(process.stdin)).trim());
    const output = await agentHook(agent, event, { root });
    if (Object.keys(output).length > 0) process.stdout.write(`${JSON.stringify(output)}\n`);
  } catch (error) {
    process.exitCode = (await import("./exit.js")).reportError(error);
  }
}
