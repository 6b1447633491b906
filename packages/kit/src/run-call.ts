import type { Call, FailureHandler } from "@mcp-sluice/failure";
import { guardedCall } from "@mcp-sluice/failure/private";
import { checkOutputParams, OUTPUT_PARAMS, type OutputOptions } from "@mcp-sluice/output";
import {
  type Answer,
  answerError,
  answerWith,
  anyGiven,
  wantsOf,
} from "@mcp-sluice/output/private";
import type { Limiter } from "@mcp-sluice/reliability";
import { type Attachment, asReply, checked, type Reply } from "./reply.js";
import { HANDLER, type Tool, type ToolContext } from "./tool.js";

const OUTPUT_NAMES = new Set<string>(OUTPUT_PARAMS);

type Args = Record<string, unknown>;

interface Runtime {
  limiter: Limiter;
  failures: FailureHandler;
  timeoutMs: number | undefined;
  output: OutputOptions;
}

interface Outcome {
  answer: Answer;
  attachments?: readonly Attachment[];
}

export type Runner = (args: Args, context: ToolContext) => Promise<Outcome>;

/** Returns the function that takes a call from raw arguments to its answer. It does not throw. */
export function createRunner(tool: Tool, runtime: Runtime): Runner {
  const { failures } = runtime;
  const { format, maxMessageLength, summaryFields } = tool;
  const defaults: OutputOptions = {
    ...runtime.output,
    format,
    maxMessageLength,
    summaryFields,
    readAs: "text",
  };
  const guards = {
    failures,
    limiter: tool.waits ? undefined : runtime.limiter,
    timeoutMs: tool.timeoutMs ?? runtime.timeoutMs,
  };

  return async (args, context) => {
    const { signal, clientName } = context;
    const { own, output } = splitArguments(tool, args);
    // On Node 20, Object.assign copies an object several times faster than a spread that adds keys.
    const options: OutputOptions = Object.assign({ signal, clientName }, defaults);
    const call: Call = { tool: tool.name, action: undefined, args: own, readOnly: true, signal };

    try {
      const { action, effect, run } = await tool[HANDLER].prepare(own);
      const params = await checkOutputParams(output, options);
      context.needsAllRows = anyGiven(params, "needsAllRows");
      call.action = action;
      call.readOnly = effect === "read";
      const work = async (timed: ToolContext): Promise<Reply<unknown>> =>
        checked(asReply(await run(timed)));
      const { data, notes, showRows, partial, attachments } = await guardedCall(
        call,
        context,
        work,
        guards,
      );

      Object.assign(options, { notes, showRows, partial: partial ? tool.name : undefined });
      return {
        answer: await answerWith(data, params, options, { wants: wantsOf(own) }),
        attachments,
      };
    } catch (thrown) {
      return { answer: await answerError(await failures.handle(thrown, call), output, options) };
    }
  };
}

/** A tool's own field wins over an output parameter of the same name. */
function splitArguments(tool: Tool, args: Args): { own: Args; output: Args } {
  const entries = Object.entries(args);
  const isOutput = ([key]: [string, unknown]): boolean =>
    OUTPUT_NAMES.has(key) && !tool[HANDLER].ownNames(args).includes(key);
  if (!entries.some(isOutput)) return { own: args, output: {} };
  return {
    own: Object.fromEntries(entries.filter((entry) => !isOutput(entry))),
    output: Object.fromEntries(entries.filter(isOutput)),
  };
}
