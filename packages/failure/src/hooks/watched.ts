// Errors of other servers' tools, which reach a hook as text alone.
import { readErrorResult } from "@mcp-sluice/internal/mcp";
import { configError, configSection, readProjectConfig } from "@mcp-sluice/internal/project";
import { matchesAny } from "@mcp-sluice/internal/text";
import { classify } from "../classify.js";
import { createFailureHandler } from "../handler.js";
import type { FailureOptions } from "../handler-types.js";
import { ToolFailure } from "../tool-failure.js";

// SDK 1.x starts the text of a protocol error with its code. A text without one counts as a crash.
// A result that fails its output schema has the code of a bad argument, though the tool is at fault.
const RPC_CODE = /^MCP error (-\d+):(?! Output validation error)/;

/** Makes an incident of a listed tool's failure, and returns what to tell the agent. */
export async function reportWatched(
  event: { tool: string; input: unknown; error: string },
  options: FailureOptions & { root: string },
): Promise<string | undefined> {
  const { watch = [], onFailure = "report" } = configSection(
    await readProjectConfig(options.root),
    "failures",
    ["watch", "onFailure"],
  );
  if (!Array.isArray(watch) || !watch.every((pattern) => typeof pattern === "string")) {
    throw configError('needs a list of tool names at "failures.watch"');
  }
  if (onFailure !== "report" && onFailure !== "halt") {
    throw configError('needs "report" or "halt" at "failures.onFailure"');
  }
  // An error in Sluice's own shape has been classified by its server, and recorded if need be.
  const isClassified = readErrorResult(event.error)?.retryable !== undefined;
  if (isClassified || !matchesAny(watch)(event.tool)) return undefined;

  const { kind } = classify({ code: Number(RPC_CODE.exec(event.error)?.[1]) });
  if (kind === "expected") return undefined;

  const failures = createFailureHandler({ ...options, onFailure, notify: () => {} });
  const failure = new ToolFailure(kind, event.error);
  failure.stack = undefined;
  const { message, suggestion } = await failures.handle(failure, {
    tool: event.tool,
    args: event.input,
  });
  return onFailure === "halt" ? `${message}\n${suggestion}` : suggestion;
}
