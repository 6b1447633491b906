import { ToolError } from "@mcp-sluice/internal/errors";
import { CLIENT_ADDED_ARGUMENT } from "@mcp-sluice/internal/mcp";
import { cutToCharacters } from "@mcp-sluice/internal/text";
import { closest } from "fastest-levenshtein";
import { type Answer, toResult } from "./core/answer.js";
import type { Request } from "./core/content.js";
import type { OutputOptions, OutputResult } from "./core/options.js";
import { type Args, anyGiven, parseParams, READ_PARAMS, type ReadParams } from "./core/params.js";
import { asToolError, fitError } from "./filter-error.js";
import { runPipeline } from "./pipeline.js";
import { readStored } from "./read/read.js";
import { loadResult } from "./stores/results.js";

export type ReadResultArgs = ReadParams & { id: string };

/** The handler of `read_result`: pages, searches or filters a stored value. It does not throw. */
export async function readResult(
  args: ReadResultArgs | Args,
  options: OutputOptions = {},
): Promise<OutputResult> {
  return toResult(await answerFromStore(args, options));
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
  const record = await loadResult(id, given);
  if (!record) {
    throw new ToolError("NOT_FOUND", "No stored result has that id. It may have expired.", {
      suggestion: "Check the id. If the tool only reads, call it again.",
    });
  }

  const derived = anyGiven(params, "derivesAnswer");
  const options: OutputOptions = {
    ...given,
    format: derived && record.format === "text" ? "auto" : record.format,
    // The tool's own defaults shaped its first answer. This is where the whole can be had.
    maxMessageLength: 0,
    // Plain paging has had the warnings on its first page.
    notes: derived || params.offset === undefined ? record.notes : undefined,
  };
  const request: Request = { params, options, notes: new Set(options.notes) };
  const stored = { id, format: record.format };
  return runPipeline({ data: readStored(record, request), stored }, request);
}

function refuseUnknownKeys(args: Args): void {
  const known: readonly string[] = READ_PARAMS;
  const unknown = Object.keys(args).find(
    (key) => !known.includes(key) && key !== CLIENT_ADDED_ARGUMENT,
  );
  if (unknown === undefined) return;
  const key = cutToCharacters(unknown, 100);
  throw new ToolError("VALIDATION_ERROR", `Unknown argument "${key}".`, {
    suggestion: `Did you mean "${closest(key, known)}"? Known here: ${known.join(", ")}.`,
  });
}
