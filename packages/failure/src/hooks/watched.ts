// Errors of other servers' tools, which reach a hook as text alone.
import { readErrorResult } from "@mcp-sluice/internal/mcp";
import { configError, configSection, readProjectConfig } from "@mcp-sluice/internal/project";
import { matchesAny } from "@mcp-sluice/internal/text";
import { createFailureHandler } from "../handler.js";
import type { FailureOptions } from "../handler-types.js";
import { ToolFailure } from "../tool-failure.js";

/** Makes an incident of the error if the project lists its tool, and returns what to tell the agent. */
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

  const failures = createFailureHandler({ ...options, onFailure, notify: () => {} });
  // Text has no type or code to classify by, so it counts as a crash, the most general kind.
  const failure = new ToolFailure("crash", event.error);
  failure.stack = undefined;
  const { message, suggestion } = await failures.handle(failure, {
    tool: event.tool,
    args: event.input,
  });
  return onFailure === "halt" ? `${message}\n${suggestion}` : suggestion;
}
