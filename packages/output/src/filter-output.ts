import { fieldsOf } from "@mcp-sluice/internal/json";
import { type Answer, toResult } from "./core/answer.js";
import { checkBudgetOptions } from "./core/budget.js";
import type { Request } from "./core/content.js";
import { forClient } from "./core/for-client.js";
import type { OutputOptions, OutputResult } from "./core/options.js";
import { type Args, type OutputParams, parseParams } from "./core/params.js";
import { afterSuccess, fitError } from "./filter-error.js";
import { checkFilter } from "./jq/run-filter.js";
import { runPipeline } from "./pipeline.js";
import { read } from "./read/read.js";
import { newResultId, storeResult, toStored } from "./stores/results.js";

/**
 * Turns a tool's data into an MCP result that is within budget, and stores whatever it cuts.
 * A filter that fails gives an error result that points to the stored data.
 *
 * @example
 * ```ts
 * import { filterOutput } from "@mcp-sluice/output";
 *
 * const result = await filterOutput([{ n: 40 }, { n: 2 }], { jq_filter: "map(.n) | add" });
 * result.content; // => [{ type: "text", text: "42" }]
 * ```
 */
export async function filterOutput(
  data: unknown,
  params: OutputParams = {},
  options: OutputOptions = {},
): Promise<OutputResult> {
  checkBudgetOptions(options);
  let checked: OutputParams;
  try {
    checked = parseParams(params, options);
  } catch (error) {
    return forClient(toResult(await answerFailure(error, data, params, options)), options);
  }
  return forClient(toResult(await answerWith(data, checked, options)), options);
}

/** What Sluice's own callers know of a call beyond its parameters. */
interface Setting extends Pick<Request, "beside" | "wants" | "keepsBytes"> {
  twin?: string;
}

/** The same for parameters that have been checked. */
export async function answerWith(
  data: unknown,
  params: OutputParams,
  options: OutputOptions,
  { twin, ...setting }: Setting = {},
): Promise<Answer> {
  const request: Request = { params, options, notes: new Set(options.notes), ...setting };
  try {
    const draft = { data: read(data, request), showRows: options.showRows, twin: async () => twin };
    return await runPipeline(draft, request);
  } catch (error) {
    return answerFailure(error, data, params, options);
  }
}

/** A caller who tells a tool how many rows to give wants to see them. */
export function wantsOf(args: Args): Request["wants"] {
  return (args.limit ?? fieldsOf(args.request).limit ?? undefined) === undefined
    ? undefined
    : "rows";
}

/**
 * Checks the output parameters among a call's arguments, jq syntax included, and returns them.
 * Call it before a tool that writes, so that a typing mistake costs no second write.
 */
export async function checkOutputParams(
  args: Args,
  options: OutputOptions = {},
): Promise<OutputParams> {
  const params = parseParams(args, options);
  if (params.jq_filter) await checkFilter(params.jq_filter, options);
  return params;
}

async function answerFailure(
  error: unknown,
  data: unknown,
  args: Args,
  options: OutputOptions,
): Promise<Answer> {
  if (options.throwErrors) throw error;
  const id = options.signal?.aborted
    ? undefined
    : await storeWhole(data, options).catch(() => undefined);
  return fitError(afterSuccess(error, id, options), args, options);
}

async function storeWhole(data: unknown, options: OutputOptions): Promise<string> {
  const id = newResultId();
  const content = await read(data, { params: {}, options, notes: new Set() }).read("page");
  await storeResult(id, await toStored(content, options.format ?? "auto"), options);
  return id;
}
