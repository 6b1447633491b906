import { wrapTools } from "@mcp-sluice/agents/langchain";
import { createAgent, tool } from "langchain";
import { z } from "zod";

const count = tool(({ n }) => n, { name: "count", schema: z.object({ n: z.number() }) });
const echo = tool((text: string) => text, { name: "echo", schema: z.string() });
const tools = wrapTools([count, echo, { type: "web_search" }], { strict: false });
export const agent = createAgent({ model: "any", tools });
// @ts-expect-error These are no tools.
wrapTools(["count"]);
