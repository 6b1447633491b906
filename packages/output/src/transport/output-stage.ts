// Output control as a stage round the calls of an existing server.
import { ToolError } from "@mcp-sluice/internal/errors";
import { fieldsOf } from "@mcp-sluice/internal/json";
import {
  type Client,
  interceptTools,
  type ListedTool,
  type Next,
  READ_TOOL_NAME,
  type ToolCall,
  type ToolReply,
  type ToolStage,
  type Transport,
} from "@mcp-sluice/internal/mcp";
import { matchesAny } from "@mcp-sluice/internal/text";
import { type Answer, toResult } from "../contract/answer.js";
import { checkBudgetOptions } from "../contract/budget.js";
import { forClient } from "../contract/for-client.js";
import type { CallOptions } from "../contract/options.js";
import { type CallParams, splitArguments } from "../contract/params.js";
import { checkOutputParams, wantsOf } from "../filter-output.js";
import { forCaller, peekResult } from "../host/stores/results.js";
import { asToolError, fitError } from "../page/fit-error.js";
import { answerFromStore } from "../read-result.js";
import { splitPartId } from "../result/parts.js";
import { boundReply } from "./bound-result.js";
import { extendListing, readToolNameIn } from "./extend-listing.js";
import type { OutputControlOptions } from "./options.js";
import { type ShownLog, shownLog } from "./shown.js";
import { refusalOfWrite } from "./write-back.js";

// Someone who gives one of these relies on a protection, which must not be missing in silence.
const WRAP_SERVER_OPTIONS = [
  "include",
  "exclude",
  "timeoutMs",
  "concurrency",
  "onFailure",
  "onError",
  "mapError",
  "hideInternalErrors",
];

/**
 * Wraps a server's transport, so that each of its tools takes the output parameters, every result
 * stays within budget, and `read_result` gets back what was cut. The server itself is untouched.
 *
 * @example
 * ```ts
 * import { withOutputControl } from "@mcp-sluice/output";
 * import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
 *
 * await server.connect(withOutputControl(new StdioServerTransport(), { maxTokens: 4000 }));
 * ```
 */
export function withOutputControl<T extends Transport>(
  transport: T,
  options: OutputControlOptions = {},
): T {
  const foreign = WRAP_SERVER_OPTIONS.find((name) => fieldsOf(options)[name] !== undefined);
  if (foreign) {
    throw new TypeError(
      `withOutputControl only bounds results, so it cannot honour ${foreign}. Use wrapServer of @mcp-sluice/proxy.`,
    );
  }
  return interceptTools(transport, { stages: [outputStage(options)] });
}

export function outputStage(options: OutputControlOptions): ToolStage {
  checkBudgetOptions(options);
  if (!/^[\w-]{1,64}$/.test(options.readToolName ?? READ_TOOL_NAME)) {
    throw new ToolError("VALIDATION_ERROR", `"${options.readToolName}" cannot be a tool's name.`, {
      suggestion: "Use up to 64 letters, digits, - and _.",
    });
  }
  const lastCut = {};
  const isPassed = matchesAny(options.pass ?? []);
  // What a view of MCP Apps asks for goes to that view, and never to a model.
  const isLeftAlone = (name: string, tool: ListedTool | undefined, client: Client): boolean =>
    Boolean(tool?.bounded) || isPassed(name) || (client.showsApps && tool?.app === "view only");

  return {
    list: (page, { tools, client }) =>
      extendListing(page, tools, (name, tool) => isLeftAlone(name, tool, client), {
        ...options,
        clientName: client.name,
      }),

    async call(call, next) {
      const { name, args, signal, owner } = call;
      const own = owner && options.owner === undefined ? forCaller(options, owner) : options;
      const knownTools = call.knownTools();
      // A stored result needs nothing of the server, which may be down.
      const readsOurs = name === readToolNameIn(knownTools, options) && (await isStored(args, own));
      const tools = readsOurs ? knownTools : await call.tools();
      const tool = tools.get(name);
      const settings: CallOptions = {
        ...own,
        signal,
        lastCut,
        isLocal: !call.remote,
        clientName: call.client.name,
        origin: { server: call.serverName(), tool: name },
        readToolName: readToolNameIn(tools, options),
      };
      const shown = shownLog(options.store, own.owner);
      // Beside kit tools there is one read_result for two stores, and the id says which is meant.
      if (name === settings.readToolName && (readsOurs || !tool)) {
        const structured = tool?.hasOutputSchema;
        const answer = await answerFromStore(fieldsOf(args), { ...settings, structured });
        shown.addRead(fieldsOf(args), answer);
        return replyWith(answer, settings);
      }
      const mayWrite = !tool?.readOnly && !isPassed(name);
      const refusal = mayWrite && (await refusalOfWrite(args, shown.all(), settings));
      if (refusal) return replyWith(fitError(refusal, {}, settings), settings);
      return isLeftAlone(name, tool, call.client)
        ? next(call)
        : callBounded(call, next, tool, settings, shown);
    },

    finishUnknownTask: (reply) => boundReply(reply, { params: {}, options, feedsView: false }),
  };
}

async function callBounded(
  call: ToolCall,
  next: Next,
  tool: ListedTool | undefined,
  options: CallOptions,
  shown: ShownLog,
): Promise<ToolReply> {
  const { ours, theirs } = splitArguments(
    fieldsOf(call.args),
    // Of a tool that could not be looked up, any argument but the filter may well be its own.
    (name) => (tool ? tool.declared.has(name) : name !== "jq_filter"),
    tool?.listsFields ?? false,
  );
  let params: CallParams;
  try {
    params = await checkOutputParams(ours, options);
  } catch (error) {
    return replyWith(fitError(asToolError(error), ours, options), options);
  }
  const reply = await next(Object.keys(ours).length > 0 ? { ...call, args: theirs } : call);
  const feedsView = call.client.showsApps && tool?.app === "view";
  const source = { tool: call.name, args: theirs };
  const onAnswer = (answer: Answer, sent: string): void =>
    shown.addFirst(source, params, answer, sent);
  const bounds = { params, options, feedsView, wants: wantsOf(theirs), onAnswer };
  switch (reply.kind) {
    case "input_required":
      return reply;
    case "task":
      return { ...reply, finish: (outcome) => boundReply(outcome, bounds) };
    default: {
      const bounded = await boundReply(reply, bounds);
      if (bounded === reply && reply.kind === "result" && !reply.result.isError) {
        shown.forget(source);
      }
      return bounded;
    }
  }
}

async function isStored(args: unknown, options: CallOptions): Promise<boolean> {
  const stored = await peekResult(splitPartId(String(fieldsOf(args).id)).id, options).catch(
    () => undefined,
  );
  // Only the kit behind this transport can load the deferred fields of its rows.
  return stored !== undefined && stored.kind !== "partial";
}

function replyWith(answer: Answer, options: CallOptions): ToolReply {
  return { kind: "result", result: forClient(toResult(answer), options) };
}
