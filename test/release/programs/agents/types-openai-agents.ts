import { wrapTools } from "@mcp-sluice/agents/openai-agents";
import { Agent, getAllMcpTools, type RunContext, tool, webSearchTool } from "@openai/agents";
import { z } from "zod";

type User = { name: string };
const greet = tool({
  name: "greet",
  description: "Greets the user.",
  parameters: z.object({ word: z.string() }),
  execute: ({ word }, run?: RunContext<User>) => ({ word, name: run?.context.name }),
});
const tools = wrapTools([greet, webSearchTool(), ...(await getAllMcpTools([]))]);
export const agent = new Agent<User>({ name: "Greeter", tools });
// @ts-expect-error This is no tool.
wrapTools([{ name: "greet" }]);
