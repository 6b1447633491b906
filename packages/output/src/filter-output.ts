import { fieldsOf, toJsonValue } from "@mcp-sluice/internal/json";
import { compilePattern } from "@mcp-sluice/internal/text";
import { type Answer, toResult } from "./contract/answer.js";
import { checkBudgetOptions } from "./contract/budget.js";
import { forClient } from "./contract/for-client.js";
import { checkResultSize } from "./contract/limits.js";
import type { CallOptions, OutputOptions, OutputResult } from "./contract/options.js";
import { type Args, type CallParams, parseParams } from "./contract/params.js";
import { partialRows, withLoadedFields } from "./host/deferred.js";
import { checkFilter } from "./host/jq.js";
import { loadNamed } from "./host/related.js";
import { runJob, storeWhole } from "./host/run-job.js";
import type { Job } from "./job.js";
import { afterSuccess, fitError } from "./page/fit-error.js";
import type { Question } from "./stages/request.js";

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
  params: CallParams = {},
  options: OutputOptions = {},
): Promise<OutputResult> {
  checkBudgetOptions(options);
  return forClient(toResult(await answerWith(data, params, options)), options);
}

/** The same, in parts. */
export function answerWith(
  data: unknown,
  args: Args,
  options: CallOptions,
  wants?: Question["wants"],
): Promise<Answer> {
  const { readAs, partial, notes, showRows } = options;
  const makeJob = (): Job => {
    const job = { params: {}, options, wants, notes, showRows };
    if (typeof data === "string" && partial === undefined) {
      const input = {
        type: "text",
        text: checkResultSize(data),
        isJsonl: readAs === "jsonl",
      } as const;
      return Object.assign(job, {
        input,
        asText: readAs === "text" ? "unless asked" : undefined,
      } as const);
    }
    const value = toJsonValue(data);
    const rows = partial === undefined ? undefined : { tool: partial, rows: partialRows(value) };
    return Object.assign(job, { input: { type: "value", value } as const, partial: rows });
  };
  return answerAfterTool(makeJob, args, options);
}

/** The tool has run. So if answering fails, its result is stored, and the error gives that id. */
export async function answerAfterTool(
  makeJob: () => Job,
  args: Args,
  options: CallOptions,
): Promise<Answer> {
  let job: Job | undefined;
  try {
    job = makeJob();
    job.params = parseParams(args, options);
    return await runJob(job.partial ? await withLoadedFields(job, options) : job, options);
  } catch (error) {
    if (options.throwErrors) throw error;
    const id = job && (await storeWhole(job, options).catch(() => undefined));
    return fitError(afterSuccess(error, id, options), args, options);
  }
}

/** A caller who tells a tool how many rows to give wants to see them. */
export function wantsOf(args: Args): Question["wants"] {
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
): Promise<CallParams> {
  const params = parseParams(args, options);
  if (params.jq_filter) {
    await checkFilter(params.jq_filter, options);
    await loadNamed(params, options);
  }
  if (params.grep) await compilePattern(params.grep, "grep");
  return params;
}
