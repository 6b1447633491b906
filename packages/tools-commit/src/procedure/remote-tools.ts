// Sends the steps to a server.
import { ToolFailure } from "@mcp-sluice/failure";
import { ToolError } from "@mcp-sluice/internal/errors";
import { isRecord } from "@mcp-sluice/internal/json";
import { readErrorResult } from "@mcp-sluice/internal/mcp";
import { maskSecrets } from "@mcp-sluice/internal/text";
import { z } from "zod";
import type { Tools } from "./tools.js";
import type { CallTool } from "./types.js";

// Every reply starts with its verdict, which survives a cut.
const OUTPUT_PARAMS = { output_format: "json", max_output_bytes: 51_200 };

const toolResult = z.object({
  isError: z.boolean().optional(),
  content: z.tuple([z.object({ type: z.literal("text"), text: z.string() })], z.unknown()),
});

export function remoteTools(callTool: CallTool): Tools {
  async function call(name: string, args: object, signal: AbortSignal): Promise<unknown> {
    const params = { name, arguments: { ...args, ...OUTPUT_PARAMS } };
    const { isError, content } = toolResult.parse(await callTool(params, { signal }));
    const [{ text: answer }] = content;
    if (isError) throw errorIn(answer);
    const body: unknown = JSON.parse(answer);
    return isRecord(body) && isRecord(body.response) ? body.response.data : body;
  }
  return {
    check: (check, signal) =>
      call("execute_pre_commit_checks", { checks: [check], staged: true }, signal),
    lintMarkdown: (signal) => call("fix_markdown_lint", { scope: "staged" }, signal),
    validate: (action, signal) => call("validate", { request: { action, staged: true } }, signal),
    edit: (request, signal) => call("manage_file", { request }, signal),
  };
}

function errorIn(answer: string): Error {
  const error = readErrorResult(answer);
  if (!error) return new ToolError("UPSTREAM_ERROR", maskSecrets(answer));
  const { code, message, ...options } = error;
  // The error's shape has no field for the kind, and a message is never read for one.
  if (code === "TOOL_FAILURE") return new ToolFailure("crash", message);
  return new ToolError(code, message, options);
}
