import { ToolError } from "@mcp-sluice/internal/errors";
import { CLIENT_ADDED_ARGUMENT } from "@mcp-sluice/internal/mcp";
import { cutToCharacters, suggestName } from "@mcp-sluice/internal/text";
import { type Answer, toResult } from "./core/answer.js";
import type { Request } from "./core/content.js";
import { forClient } from "./core/for-client.js";
import type { OutputOptions, OutputResult } from "./core/options.js";
import { type Args, anyGiven, parseParams, READ_PARAMS, type ReadParams } from "./core/params.js";
import { splitPartId } from "./core/parts.js";
import { asToolError, fitError } from "./filter-error.js";
import { runPipeline } from "./pipeline.js";
import { readPart, readStored } from "./read/read.js";
import { loadResult, twinId } from "./stores/results.js";

export type ReadResultArgs = ReadParams & { id: string };

/**
 * The handler of `read_result`: pages, searches or filters a stored value. It does not throw.
 *
 * @example
 * ```ts
 * import { readResult } from "@mcp-sluice/output";
 * import { z } from "zod";
 *
 * const inputSchema = { id: z.string(), offset: z.number().optional() };
 * server.registerTool("read_result", { inputSchema }, (args) => readResult(args));
 * ```
 */
export async function readResult(
  args: ReadResultArgs | Args,
  options: OutputOptions = {},
): Promise<OutputResult> {
  return forClient(toResult(await answerFromStore(args, options)), options);
}

export function answerFromStore(args: Args, options: OutputOptions): Promise<Answer> {
  return answer(args, options).catch((error: unknown) =>
    fitError(asToolError(error), args, options),
  );
}

async function answer(args: Args, given: OutputOptions): Promise<Answer> {
  refuseUnknownKeys(args);
  const params = parseParams(args, given, READ_PARAMS);
  const { id } = params;
  if (!id) {
    throw new ToolError("VALIDATION_ERROR", "id is required.", {
      suggestion: "Take it from the notice.",
    });
  }
  refuseConflicts(params);
  const { id: storedId, steps } = splitPartId(id);
  const record = await loadResult(storedId, given);
  if (!record) throw notFound();

  const stored = { id, format: steps.length > 0 ? "text" : record.format } as const;
  const options: OutputOptions = {
    ...given,
    format: anyGiven(params, "derivesAnswer") && stored.format === "text" ? "auto" : stored.format,
    // The tool's own defaults shaped its first answer. This is where the whole can be had.
    maxMessageLength: 0,
  };
  const request: Request = { params, options, notes: new Set(record.notes) };
  const whole = await readStored(record, request);
  const data = steps.length > 0 ? await readPart(whole, steps, request) : whole;
  if (!data) throw notFound();
  const twin = async (): Promise<string | undefined> => (await loadResult(twinId(id), given))?.text;
  return runPipeline({ data, stored, twin }, request);
}

function notFound(): ToolError {
  return new ToolError("NOT_FOUND", "No stored result has that id. It may have expired.", {
    suggestion: "Check the id. If the tool only reads, call it again.",
  });
}

/** Ignoring one of these would give an answer to another question than was asked. */
function refuseConflicts({ line, offset, grep, query, context }: ReadParams): void {
  const conflicts: [unknown, string][] = [
    [line !== undefined && offset !== undefined, "line and offset each say where to start"],
    [grep && query, "grep and query are two ways to search"],
    [line !== undefined && (grep || query), "line does not narrow a search"],
    [context && !grep && line === undefined, "context needs grep or line"],
  ];
  const [, problem] = conflicts.find(([applies]) => applies) ?? [];
  if (problem) {
    throw new ToolError("VALIDATION_ERROR", `${problem}.`, { suggestion: "Leave one out." });
  }
}

function refuseUnknownKeys(args: Args): void {
  const known: readonly string[] = READ_PARAMS;
  const unknown = Object.keys(args).find(
    (key) => !known.includes(key) && key !== CLIENT_ADDED_ARGUMENT,
  );
  if (unknown === undefined) return;
  const key = cutToCharacters(unknown, 100);
  throw new ToolError("VALIDATION_ERROR", `Unknown argument "${key}".`, {
    suggestion: suggestName(key, known),
  });
}
