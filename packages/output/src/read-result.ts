import { ToolError } from "@mcp-sluice/internal/errors";
import { CLIENT_ADDED_ARGUMENT } from "@mcp-sluice/internal/mcp";
import { cutToCharacters, suggestName } from "@mcp-sluice/internal/text";
import { type Answer, toResult } from "./contract/answer.js";
import { forClient } from "./contract/for-client.js";
import type { CallOptions, HostOptions, OutputOptions, OutputResult } from "./contract/options.js";
import {
  anyGiven,
  type Args,
  parseParams,
  READ_PARAMS,
  type ReadParams,
} from "./contract/params.js";
import { resultNotFound, type StoredHeader, twinId } from "./contract/store.js";
import type { Place } from "./host/compute.js";
import { storedPartial, withLoadedFields } from "./host/deferred.js";
import { keyOf } from "./host/messages.js";
import { isHeldByChild } from "./host/pool.js";
import { runJob } from "./host/run-job.js";
import { loadResult, peekResult } from "./host/stores/results.js";
import { type Input, inputOf, type Job } from "./job.js";
import { asToolError, fitError } from "./page/fit-error.js";
import { splitPartId } from "./result/parts.js";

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

export function answerFromStore(args: Args, options: CallOptions): Promise<Answer> {
  return answer(args, options).catch((error: unknown) =>
    fitError(asToolError(error), args, options),
  );
}

async function answer(args: Args, given: HostOptions): Promise<Answer> {
  refuseUnknownKeys(args);
  const params = parseParams(args, given, READ_PARAMS);
  const { id } = params;
  if (!id) {
    throw new ToolError("VALIDATION_ERROR", "id is required.", {
      suggestion: "Take it from the notice.",
    });
  }
  const { id: storedId, steps } = splitPartId(id);
  const { header, input, held } = await findStored(storedId, given);
  const stored = { id, format: steps.length > 0 ? "text" : header.format } as const;
  const options: CallOptions = {
    ...given,
    format: anyGiven(params, "derivesAnswer") && stored.format === "text" ? "auto" : stored.format,
    lastCut: undefined,
    // The tool's own defaults shaped its first answer. This is where the whole can be had.
    maxMessageLength: 0,
    origin: { server: header.server, tool: header.tool },
  };
  const isText = steps.length > 0 || (header.kind === "text" && header.format === "text");
  const job: Job = {
    input,
    params,
    options,
    stored,
    steps,
    notes: header.notes,
    asText: isText ? "unless asked" : undefined,
    twin: params.jq_filter && (await loadResult(twinId(id), given))?.text,
  };
  if (header.kind !== "partial" || input.type !== "json") return runJob(job, { ...options, held });
  return runJob(
    await withLoadedFields({ ...job, partial: storedPartial(input.text) }, options),
    options,
  );
}

/** A result that a child process still holds is only looked up, and its text is not read again. */
async function findStored(
  id: string,
  options: HostOptions,
): Promise<{ header: StoredHeader; input: Job["input"]; held: Place["held"] }> {
  const load = async (): Promise<{ header: StoredHeader; input: Input }> => {
    const record = await loadResult(id, options);
    if (!record) throw resultNotFound();
    const { text: _text, ...header } = record;
    return { header, input: inputOf(record) };
  };
  const held = { key: keyOf(options.owner ?? "", id), load: async () => (await load()).input };
  const header = isHeldByChild(held.key) ? await peekResult(id, options) : undefined;
  return header ? { header, input: { type: "held" }, held } : { ...(await load()), held };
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
