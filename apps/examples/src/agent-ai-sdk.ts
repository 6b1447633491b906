import { wrapTools } from "@mcp-sluice/agents/ai-sdk";
import { generateText, type LanguageModel, stepCountIs, tool } from "ai";
import { z } from "zod";
import { store } from "./app.js";

const list_notes = tool({
  description: "Lists all notes.",
  inputSchema: z.object({}),
  execute: () => store.all(),
});

export async function ask(model: LanguageModel, prompt: string): Promise<string> {
  const tools = wrapTools({ list_notes });
  return (await generateText({ model, prompt, tools, stopWhen: stepCountIs(10) })).text;
}
