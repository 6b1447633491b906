// Takes a call from raw arguments to its answer, in three steps: prepare, execute and answer.
import type { Call } from "@mcp-sluice/failure";
import { guardedCall } from "@mcp-sluice/failure/private";
import { errorCode, ToolError } from "@mcp-sluice/internal/errors";
import { type Fields, isJsonObject, toJsonValue } from "@mcp-sluice/internal/json";
import { isRemote, RPC_ERROR } from "@mcp-sluice/internal/mcp";
import { checkOutputParams } from "@mcp-sluice/output";
import {
  type Answer,
  answerError,
  answerTyped,
  answerWith,
  anyGiven,
  type CallOptions,
  type CallParams,
  splitArguments,
  wantsOf,
} from "@mcp-sluice/output/private";
import type { Clock } from "@mcp-sluice/reliability/private";
import { check } from "@mcp-sluice/schemas/private";
import type { Exchange } from "./exchange.js";
import { throughMiddleware } from "./middleware.js";
import { isInputRequired, type Reply, type Settled, settle } from "./reply.js";
import { optionsFor, type Runner, type Runtime } from "./runner.js";
import { noteShown, refusePartialCopy } from "./write-back.js";
import { type Handler, handlerOf, type PreparedCall, type RunContext, type Tool } from "./tool.js";
import { outputListing, refuseReshaping } from "./typed-output.js";

/** One call of one tool, as it came in. */
interface Incoming {
  tool: Tool;
  runtime: Runtime;
  handler: Handler;
  /** The schema of the tool's output as it is listed, if it has one. */
  listing: ReturnType<typeof outputListing> | undefined;
  exchange: Exchange;
  owner: string | undefined;
  /** The arguments that are the tool's own, and those that are output parameters. */
  own: Fields;
  output: Fields;
  options: CallOptions;
}

type Prepared = PreparedCall & { params: CallParams };

export function createRunner(tool: Tool, runtime: Runtime): Runner {
  const { format, maxMessageLength, summaryFields } = tool;
  const handler = handlerOf(tool);
  const listing = tool.output && outputListing(tool.output);
  const defaults: CallOptions = {
    ...runtime.output,
    format,
    maxMessageLength,
    summaryFields,
    readAs: "text",
    origin: { ...runtime.output.origin, tool: tool.name },
    ...(listing && { structured: false }),
  };

  return async (given, exchange, owner) => {
    const isOwn = (name: string): boolean => handler.ownNames(given).includes(name);
    const { ours: output, theirs: own } = splitArguments(given, isOwn, handler.listsFields());
    const options = optionsFor(exchange, owner, defaults);
    const incoming = { tool, runtime, handler, listing, exchange, owner, own, output, options };
    let prepared: Prepared | undefined;
    try {
      prepared = await prepare(incoming);
      const reply = await withFailureNoted(incoming, prepared, await execute(incoming, prepared));
      const question = questionIn(reply, exchange);
      if (question) return { question };
      const shown = await answer(incoming, prepared.params, reply);
      noteShown(incoming, reply.data, shown);
      return { answer: shown, attachments: reply.attachments, meta: reply.meta };
    } catch (thrown) {
      if (exchange.question) return { question: exchange.question };
      const error = await runtime.failures.handle(thrown, callOf(incoming, prepared));
      // The client must see this one as an error of the protocol, to open its URL.
      if (errorCode(error.cause) === RPC_ERROR.urlElicitationRequired) throw error.cause;
      return { answer: await answerError(error, output, options) };
    }
  };
}

/** Checks all that can be checked before the tool runs, and completes its context. */
async function prepare(incoming: Incoming): Promise<Prepared> {
  const { tool, runtime, handler, listing, exchange, own, output, options } = incoming;
  const { context, caller } = exchange;
  if (runtime.makeContext) context.context = await runtime.makeContext(caller);
  if (tool.enabled && !(await tool.enabled({ ...caller, context: context.context }))) {
    throw new ToolError("NOT_FOUND", `Tool ${tool.name} not found.`);
  }
  const { action, effect, args, run } = await handler.prepare(own);
  const params = await checkOutputParams(output, options);
  if (listing) refuseReshaping(params);
  if (effect !== "read") await refusePartialCopy(incoming);
  context.needsAllRows = anyGiven(params, "needsAllRows");
  return { action, effect, args, run, params };
}

/** Runs the tool inside the middleware, under the halt, the limiter and the timeout. */
function execute(incoming: Incoming, prepared: Prepared): Promise<Settled> {
  const { tool, runtime, exchange, owner } = incoming;
  const { failures, middleware } = runtime;
  const { action, effect, args, run } = prepared;
  const work = async (timed: RunContext, clock?: Clock): Promise<Settled> => {
    exchange.clock = clock;
    const settled = (result: unknown): Promise<Settled> => settle(result, tool, () => timed.signal);
    if (middleware.length === 0) return settled(await run(timed));
    // Rows are read inside the middleware, which sees plain data and may replace it.
    let inner: Settled | undefined;
    const what = { tool: tool.name, action, effect, args };
    const result = await throughMiddleware(middleware, what, exchange.caller, timed, async () => {
      inner = await settled(await run(timed));
      return inner.data;
    });
    return inner && result === inner.data ? inner : { ...inner, ...(await settled(result)) };
  };
  return guardedCall(callOf(incoming, prepared), exchange.context, work, {
    failures,
    limiter: tool.waits ? undefined : runtime.limiterFor(owner),
    timeoutMs: tool.timeoutMs ?? runtime.timeoutMs,
  });
}

/** Rows whose source broke off are kept, and the failure is handled like any other. */
async function withFailureNoted(
  incoming: Incoming,
  prepared: Prepared,
  reply: Settled,
): Promise<Reply<unknown>> {
  if (!reply.failure) return reply;
  const error = await incoming.runtime.failures.handle(
    reply.failure.thrown,
    callOf(incoming, prepared),
  );
  const cause = `${error.code}: ${error.message} ${error.suggestion}`;
  const note = `Incomplete: the source failed before its end, so counts and filters cover only the rows before that. ${cause}`;
  return { ...reply, notes: [note.trim(), ...(reply.notes ?? [])] };
}

function answer(
  { tool, listing, own, options: given }: Incoming,
  params: CallParams,
  { data, notes, showRows, partial }: Reply<unknown>,
): Promise<Answer> {
  // On Node 20 this is several times faster than a spread, and the two objects share no key.
  const options = Object.assign(
    { notes, showRows, partial: partial ? tool.name : undefined },
    given,
  );
  const typed = listing && toJsonValue(data);
  if (!listing || !isJsonObject(typed)) return answerWith(data, params, options, wantsOf(own));
  return answerTyped(typed, params, options, async (cut) => !(await check(listing, cut)).problems);
}

/** A call that has not been prepared has changed nothing, so it counts as a read. */
function callOf({ tool, own, exchange }: Incoming, prepared: Prepared | undefined): Call {
  const { action, effect = "read" } = prepared ?? {};
  const { signal, host } = exchange.context;
  return {
    tool: tool.name,
    action,
    args: own,
    readOnly: effect === "read",
    remote: isRemote(host),
    signal,
  };
}

/** What the tool asks of the client in place of a result. */
function questionIn({ data }: Reply<unknown>, exchange: Exchange): Fields | undefined {
  const question = exchange.question ?? (isInputRequired(data) ? { ...data } : undefined);
  if (!question || exchange.takesQuestionAsResult) return question;
  throw new ToolError(
    "CANNOT_ASK",
    "This server's SDK cannot ask with inputRequired. Nothing was asked.",
  );
}
