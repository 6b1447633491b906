import { ToolFailure } from "@mcp-sluice/failure";
import { ToolError } from "@mcp-sluice/internal/errors";
import { isRecord } from "@mcp-sluice/internal/json";
import { readErrorResult } from "@mcp-sluice/internal/mcp";
import { maskSecrets } from "@mcp-sluice/internal/text";
import type { Tool } from "@mcp-sluice/kit";
import { z } from "zod";
import { unguarded } from "../tools/halting.js";
import { stepTools } from "../tools/step-tools.js";
import type { CallTool } from "./types.js";

// Every reply starts with its verdict, which survives a cut.
const OUTPUT_PARAMS = { output_format: "json", max_output_bytes: 51_200 };

const toolResult = z.object({
  isError: z.boolean().optional(),
  content: z.tuple([z.object({ type: z.literal("text"), text: z.string() })], z.unknown()),
});

export interface ToolCall {
  tool: string;
  action?: string;
  args: Record<string, unknown>;
}

/** Resolves to a tool's data, not yet validated. */
export type Caller = (call: ToolCall, signal: AbortSignal) => Promise<unknown>;

/** The data passes through JSON, so that a step sees what it would see from a server. */
export function localCaller(root: string): Caller {
  const tools = stepTools(root, unguarded);
  return async ({ tool: name, action, args }, signal) => {
    // `Tool` hides `call`, whose type depends on the tool. It checks its arguments when it runs.
    const tool = tools.find((candidate) => candidate.name === name) as AnyTool;
    const data = await tool.call(...(action ? [action] : []), args, { signal });
    return JSON.parse(JSON.stringify(data));
  };
}

type AnyTool = Tool & { call: (...args: unknown[]) => Promise<unknown> };

export function remoteCaller(callTool: CallTool): Caller {
  return async ({ tool, action, args }, signal) => {
    const own = action ? { request: { action, ...args } } : args;
    const params = { name: tool, arguments: { ...own, ...OUTPUT_PARAMS } };
    const { isError, content } = toolResult.parse(await callTool(params, { signal }));
    const [{ text }] = content;
    if (isError) throw errorIn(text);
    const body: unknown = JSON.parse(text);
    return isRecord(body) && isRecord(body.response) ? body.response.data : body;
  };
}

function errorIn(text: string): Error {
  const error = readErrorResult(text);
  if (!error) return new ToolError("UPSTREAM_ERROR", maskSecrets(text));
  const { code, message, ...options } = error;
  // The error's shape has no field for the kind, and a message is never read for one.
  if (code === "TOOL_FAILURE") return new ToolFailure("crash", message);
  return new ToolError(code, message, options);
}
