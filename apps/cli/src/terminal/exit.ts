import { errorCode, errorMessage, ToolError } from "@mcp-sluice/internal/errors";
import { CommanderError } from "commander";
import { printNotice } from "./print.js";

const EXIT = { success: 0, expectedError: 1, wrongUsage: 2, toolFailure: 3 };

const USAGE = "USAGE";

export function usageError(message: string, suggestion: string): ToolError {
  return new ToolError(USAGE, message, { suggestion });
}

export function exitCodeFor(code: string): number {
  if (code === USAGE) return EXIT.wrongUsage;
  return code === "TOOL_FAILURE" || code === "WORKFLOW_HALTED"
    ? EXIT.toolFailure
    : EXIT.expectedError;
}

/** Prints an error to stderr, and returns the exit code that goes with it. */
export function reportError(error: unknown): number {
  // Commander has printed its own message, or the help.
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.success : EXIT.wrongUsage;
  if (error instanceof ToolError) {
    const label = error.code === USAGE ? "" : `${error.code}: `;
    printNotice(`sluice: ${label}${error.message}\n${error.suggestion}`.trimEnd());
    return exitCodeFor(error.code);
  }
  const isSystemError = typeof errorCode(error) === "string";
  const stack = !isSystemError && error instanceof Error ? error.stack : undefined;
  printNotice(`sluice: ${stack ?? errorMessage(error)}`);
  return isSystemError ? EXIT.expectedError : EXIT.toolFailure;
}
