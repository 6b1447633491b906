import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { wrapTools } from "@mcp-sluice/agents/langchain";
import { createAgent, tool } from "langchain";
import { z } from "zod";
import { store } from "./app.js";

const listNotes = tool(() => store.all(), {
  name: "list_notes",
  description: "Lists all notes.",
  schema: z.object({}),
});

export async function ask(model: BaseChatModel, prompt: string): Promise<string | undefined> {
  const agent = createAgent({ model, tools: wrapTools([listNotes]) });
  return (await agent.invoke({ messages: prompt })).messages.at(-1)?.text;
}
