import { wrapTools } from "@mcp-sluice/agents/ai-sdk";
import { type InferToolOutput, tool } from "ai";
import { z } from "zod";

const count = tool({ inputSchema: z.object({ n: z.number() }), execute: ({ n }) => ({ n }) });
export const tools = wrapTools({ count });
export const output: InferToolOutput<typeof tools.count> = { n: 1 };
// @ts-expect-error The tool keeps its type.
export const wrong: InferToolOutput<typeof tools.count> = { n: "1" };
export const read = [tools.read_result, wrapTools({ count }, { readToolName: "more" }).more];
// @ts-expect-error There is no such tool.
export const missing = tools.more;
