import { ToolError } from "@mcp-sluice/internal/errors";

export const MIB = 1024 * 1024;
export const MAX_RESULT_BYTES = 256 * MIB;
export const MAX_FILTER_BYTES = 16 * 1024;
export const JQ_TIME_LIMIT_MS = 10_000;

export function resultTooLarge(): ToolError {
  return new ToolError("LIMIT_EXCEEDED", "The result is larger than the limit of 256 MiB.", {
    suggestion: "Ask for a part of it.",
  });
}

export function checkResultSize(text: string): string {
  const mayBeOver = text.length * 3 > MAX_RESULT_BYTES;
  if (mayBeOver && Buffer.byteLength(text) > MAX_RESULT_BYTES) throw resultTooLarge();
  return text;
}
