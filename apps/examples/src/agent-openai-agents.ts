import { wrapTools } from "@mcp-sluice/agents/openai-agents";
import { Agent, type Model, run, tool } from "@openai/agents";
import { z } from "zod";
import { store } from "./app.js";

const listNotes = tool({
  name: "list_notes",
  description: "Lists all notes.",
  parameters: z.object({}),
  execute: () => store.all(),
});

export async function ask(model: Model | string, prompt: string): Promise<string | undefined> {
  const agent = new Agent({ name: "Notes", model, tools: wrapTools([listNotes]) });
  return (await run(agent, prompt)).finalOutput;
}
