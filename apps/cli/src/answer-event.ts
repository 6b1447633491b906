import type { AgentName } from "@mcp-sluice/failure/hooks";
import { agentHook } from "@mcp-sluice/failure/private-hooks";

/**
 * Prints the answer to one hook event of an agent, if there is one. An event that could not be
 * parsed is passed as undefined, since it must still be denied during a halt.
 */
export async function answerEvent(agent: AgentName, event: unknown, root?: string): Promise<void> {
  try {
    const output = await agentHook(agent, event, { root });
    if (Object.keys(output).length > 0) process.stdout.write(`${JSON.stringify(output)}\n`);
  } catch (error) {
    process.exitCode = (await import("./terminal/exit.js")).reportError(error);
  }
}
