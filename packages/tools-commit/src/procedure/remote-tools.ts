// Sends the steps to a server, and validates each reply.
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

const status = z.enum(["passed", "failed", "skipped"]);
const tree = z.string().regex(/^[\da-f]{40,64}$/);
const text = z.string().optional();

const findingsReply = z.object({
  status: z.enum(["passed", "failed"]),
  tree,
  files_checked: z.number().optional(),
  fixed: z.array(z.string()).optional(),
  warnings: z.array(z.string()),
  findings: z.array(z.object({ file: z.string(), line: z.number(), message: z.string() })),
});

const checkRow = z.object({
  check: z.string(),
  name: text,
  status,
  command: text,
  cwd: text,
  hint: text,
  output: text,
});
const checksReply = z
  .object({
    status,
    tree: tree.optional(),
    warnings: z.array(z.string()),
    checks: z.array(checkRow).min(1),
  })
  .refine((reply) => reply.status !== "passed" || reply.tree, "A check that passed names its tree")
  .refine(
    (reply) => reply.status === "failed" || reply.checks.every((row) => row.status !== "failed"),
    "A failed check cannot pass",
  );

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
    check: async (check, signal) =>
      checksReply
        .refine(({ checks }) => checks.every((row) => row.check === check), `Expected ${check}`)
        .parse(await call("execute_pre_commit_checks", { checks: [check], staged: true }, signal)),
    lintMarkdown: async (signal) =>
      findingsReply.parse(await call("fix_markdown_lint", { scope: "staged" }, signal)),
    validate: async (action, signal) =>
      findingsReply.parse(await call("validate", { request: { action, staged: true } }, signal)),
    edit: async (request, path, signal) =>
      z
        .object({ path: z.literal(path), changed: z.boolean() })
        .parse(await call("manage_file", { request }, signal)),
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
