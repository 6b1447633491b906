import { ToolError } from "@mcp-sluice/internal/errors";
import { type JsonValue, stringifyJson } from "@mcp-sluice/internal/json";

export const MIB = 1024 * 1024;
export const MAX_RESULT_BYTES = 256 * MIB;
export const MAX_FILTER_BYTES = 16 * 1024;
export const JQ_TIME_LIMIT_MS = 10_000;

/** From this length on, work on a text would keep a server's other calls waiting. */
export const LARGE_TEXT = 512 * 1024;

function resultTooLarge(): ToolError {
  return new ToolError("LIMIT_EXCEEDED", "The result is larger than the limit of 256 MiB.", {
    suggestion: "Ask for a part of it.",
  });
}

export function checkResultSize(text: string): string {
  const mayBeOver = text.length * 3 > MAX_RESULT_BYTES;
  if (mayBeOver && Buffer.byteLength(text) > MAX_RESULT_BYTES) throw resultTooLarge();
  return text;
}

/** The value's JSON, if that is within the limit. */
export function serialize(value: JsonValue): string {
  try {
    return checkResultSize(stringifyJson(value));
  } catch (error) {
    // V8 has its own limit on a string's length, which callers are told of as Sluice's limit.
    throw error instanceof RangeError ? resultTooLarge() : error;
  }
}
