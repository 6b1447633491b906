import type { Call, FailureHandler } from "@mcp-sluice/failure";
import { guardedCall } from "@mcp-sluice/failure/private";
import { errorCode, ToolError } from "@mcp-sluice/internal/errors";
import { type Fields, isJsonObject, toJsonValue } from "@mcp-sluice/internal/json";
import { RPC_ERROR } from "@mcp-sluice/internal/mcp";
import {
  checkOutputParams,
  OUTPUT_PARAMS,
  type OutputOptions,
  type OutputParams,
} from "@mcp-sluice/output";
import {
  type Answer,
  answerError,
  answerFromStore,
  answerTyped,
  answerWith,
  anyGiven,
  forCaller,
  wantsOf,
} from "@mcp-sluice/output/private";
import type { Limiter } from "@mcp-sluice/reliability";
import type { Clock } from "@mcp-sluice/reliability/private";
import { check } from "@mcp-sluice/schemas/private";
import type { Caller } from "./caller.js";
import type { Exchange } from "./exchange.js";
import { type Middleware, throughMiddleware } from "./middleware.js";
import { isInputRequired, type Reply, settle } from "./reply.js";
import { handlerOf, type RunContext, type Tool } from "./tool.js";
import { outputListing, refuseReshaping } from "./typed-output.js";

const OUTPUT_NAMES = new Set<string>(OUTPUT_PARAMS);

type Args = Record<string, unknown>;

export interface Runtime {
  limiterFor: (owner: string | undefined) => Limiter;
  failures: FailureHandler;
  timeoutMs: number | undefined;
  output: OutputOptions;
  makeContext: ((caller: Caller) => unknown) | undefined;
  middleware: readonly Middleware[];
}

export type Outcome =
  | ({ answer: Answer } & Pick<Reply<unknown>, "attachments" | "meta">)
  /** The client is asked something, and then sends the call again. */
  | { answer?: undefined; question: Fields };

/** `owner` is set when it comes from the caller, and not from `register`. */
export type Runner = (
  args: Args,
  exchange: Exchange,
  owner: string | undefined,
) => Promise<Outcome>;

/** Returns the function that takes a call from raw arguments to its answer. */
export function createRunner(tool: Tool, runtime: Runtime): Runner {
  const { failures, makeContext, middleware } = runtime;
  const { format, maxMessageLength, summaryFields, enabled } = tool;
  const handler = handlerOf(tool);
  const defaults: OutputOptions = {
    ...runtime.output,
    format,
    maxMessageLength,
    summaryFields,
    readAs: "text",
  };
  const listing = tool.output && outputListing(tool.output);
  if (listing) defaults.structured = false;
  const timeoutMs = tool.timeoutMs ?? runtime.timeoutMs;

  function render(
    data: unknown,
    params: OutputParams,
    options: OutputOptions,
    own: Args,
  ): Promise<Answer> {
    const typed = listing && toJsonValue(data);
    if (!listing || !isJsonObject(typed)) {
      return answerWith(data, params, options, wantsOf(own));
    }
    return answerTyped(
      typed,
      params,
      options,
      async (cut) => !(await check(listing, cut)).problems,
    );
  }

  return async (given, exchange, owner) => {
    const { context, caller } = exchange;
    const { signal } = context;
    const { own, output } = splitArguments(given, (name) => handler.ownNames(given).includes(name));
    const options = optionsFor(exchange, owner, defaults);
    const call: Call = { tool: tool.name, action: undefined, args: own, readOnly: true, signal };

    try {
      if (makeContext) context.context = await makeContext(caller);
      if (enabled && !(await enabled({ ...caller, context: context.context }))) {
        throw new ToolError("NOT_FOUND", `Tool ${tool.name} not found.`);
      }
      const { action, effect, args, run } = await handler.prepare(own);
      const params = await checkOutputParams(output, options);
      if (listing) refuseReshaping(params);
      context.needsAllRows = anyGiven(params, "needsAllRows");
      call.action = action;
      call.readOnly = effect === "read";

      const work = async (timed: RunContext, clock?: Clock): Promise<Reply<unknown>> => {
        exchange.clock = clock;
        const runAlone = async (): Promise<Reply<unknown>> =>
          settle(await run(timed), tool, () => timed.signal);
        if (middleware.length === 0) return runAlone();
        // Rows are read inside the middleware, which sees plain data and may replace it.
        let inner: Reply<unknown> | undefined;
        const what = { tool: tool.name, action, effect, args };
        const result = await throughMiddleware(middleware, what, caller, timed, async () => {
          inner = await runAlone();
          return inner.data;
        });
        if (inner && result === inner.data) return inner;
        return { ...inner, ...(await settle(result, tool, () => timed.signal)) };
      };
      const limiter = tool.waits ? undefined : runtime.limiterFor(owner);
      const reply = await guardedCall(call, context, work, { failures, limiter, timeoutMs });
      const { data, notes, showRows, partial, attachments, meta } = reply;
      const question = exchange.question ?? (isInputRequired(data) ? { ...data } : undefined);
      if (question && !exchange.takesQuestionAsResult) {
        throw new ToolError(
          "CANNOT_ASK",
          "This server's SDK cannot ask with inputRequired. Nothing was asked.",
        );
      }
      if (question) return { question };

      Object.assign(options, { notes, showRows, partial: partial ? tool.name : undefined });
      return { answer: await render(data, params, options, own), attachments, meta };
    } catch (thrown) {
      if (exchange.question) return { question: exchange.question };
      const error = await failures.handle(thrown, call);
      // The client must see this one as an error of the protocol, to open its URL.
      if (errorCode(error.cause) === RPC_ERROR.urlElicitationRequired) throw error.cause;
      return { answer: await answerError(error, output, options) };
    }
  };
}

/** `read_result` takes no slot and has no timeout, but passes the middleware as any call does. */
export function createReadRunner(tool: string, runtime: Runtime): Runner {
  const { failures, makeContext, middleware } = runtime;
  return async (args, exchange, owner) => {
    const { context, caller } = exchange;
    const options = optionsFor(exchange, owner, runtime.output);
    let answer: Answer | undefined;
    // The data passed the middleware before it was stored, so a page is shown to it but not changed.
    const read = async (): Promise<string[]> => {
      answer = await answerFromStore(args, options);
      return [...answer.blocks];
    };
    try {
      if (makeContext) context.context = await makeContext(caller);
      const result = await throughMiddleware(
        middleware,
        { tool, effect: "read", args },
        caller,
        context,
        read,
      );
      return { answer: answer ?? (await answerWith(result, {}, options)) };
    } catch (thrown) {
      const error = await failures.handle(thrown, {
        tool,
        args,
        readOnly: true,
        signal: context.signal,
      });
      return { answer: await answerError(error, args, options) };
    }
  };
}

function optionsFor(
  { context }: Exchange,
  owner: string | undefined,
  defaults: OutputOptions,
): OutputOptions {
  const { signal, clientName } = context;
  // On Node 20, Object.assign copies an object several times faster than a spread that adds keys.
  const options = Object.assign({ signal, clientName }, defaults);
  return owner === undefined ? options : forCaller(options, owner);
}

/** A tool's own field wins over an output parameter of the same name. */
function splitArguments(args: Args, isOwn: (name: string) => boolean): { own: Args; output: Args } {
  const entries = Object.entries(args);
  const isOutput = ([key]: [string, unknown]): boolean => OUTPUT_NAMES.has(key) && !isOwn(key);
  if (!entries.some(isOutput)) return { own: args, output: {} };
  return {
    own: Object.fromEntries(entries.filter((entry) => !isOutput(entry))),
    output: Object.fromEntries(entries.filter(isOutput)),
  };
}
