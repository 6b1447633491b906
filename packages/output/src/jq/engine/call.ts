// Sends a filter to an engine, and turns what comes back into values or errors.
import { ToolError } from "@mcp-sluice/internal/errors";
import { type JsonValue, MAX_DEPTH, parseJson } from "@mcp-sluice/internal/json";
import { JQ_TIME_LIMIT_MS, MAX_FILTER_BYTES } from "../../core/limits.js";
import type { JqEngine } from "./engine.js";
import { runInPool } from "./pool.js";

const LIMITS = {
  time: `ran past the time limit of ${JQ_TIME_LIMIT_MS / 1000} s`,
  memory: "needs more than the memory limit of 2 GiB",
  output: "gave more than the output limit of 256 MiB",
  stack: `built a value nested far past the limit of ${MAX_DEPTH} levels`,
};

// What jq prints in place of a value that is too deep for it.
const TOO_DEEP = "<skipped: too deep>";

const MAX_REMEMBERED_FILTERS = 200;
const compiled = new Set<string>();

export interface EngineOptions {
  signal?: AbortSignal;
  /** Default: a pool of child processes. */
  engine?: JqEngine;
}

/** The outputs of a filter for the JSON text `input`. */
export async function callEngine(
  filter: string,
  input: string,
  { signal, engine = runInPool }: EngineOptions,
): Promise<JsonValue[]> {
  if (Buffer.byteLength(filter) > MAX_FILTER_BYTES) {
    throw badFilter("it is longer than the limit of 16 KiB");
  }
  if (filter.includes("\0")) throw badFilter("it holds a NUL character; write \\u0000");

  const outcome = await engine({ filter, input }, signal);
  if (outcome.type === "limit") throw overLimit(outcome.limit);
  if (outcome.type !== "outputs") {
    if (outcome.type === "syntax") throw badFilter(outcome.message);
    throw new ToolError("JQ_ERROR", `jq: ${outcome.message}`);
  }
  if (compiled.size >= MAX_REMEMBERED_FILTERS) compiled.clear();
  compiled.add(filter);
  try {
    return outcome.lines === "" ? [] : outcome.lines.split("\n").map(parseJson);
  } catch (error) {
    throw outcome.lines.includes(TOO_DEEP) ? overLimit("stack") : error;
  }
}

/** Rejects a filter that does not compile. */
export async function compileInEngine(filter: string, options: EngineOptions): Promise<void> {
  if (!compiled.has(filter)) await callEngine(filter, "", options);
}

function badFilter(reason: string): ToolError {
  return new ToolError("VALIDATION_ERROR", `The jq filter is invalid: ${reason}`, {
    suggestion: "Correct the filter. The language is jq 1.7.",
  });
}

function overLimit(limit: keyof typeof LIMITS): ToolError {
  return new ToolError("LIMIT_EXCEEDED", `The jq filter ${LIMITS[limit]}.`, {
    suggestion: "Look for an endless loop, or narrow the filter with limit(n; ...).",
  });
}
