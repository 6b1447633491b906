// Runs a transport's tool calls through stages. Whatever is not about tools passes as it came.
import { randomUUID } from "node:crypto";
import { errorMessage } from "../errors/thrown.js";
import { type Fields, fieldsOf, isRecord } from "../json/fields.js";
import { isRemote, ownerOfRequest } from "./caller.js";
import { type ListedTool, listAllPages, readListedTool, type Tools, toolsOf } from "./catalog.js";
import { clientOf, serverNameIn } from "./client.js";
import { assumedClientName } from "./known-clients.js";
import { type Interceptor, intercept, type Link, type Transport } from "./intercept.js";
import { cancelledId, errorFor, isRequest, metaOf, RPC_ERROR } from "./messages.js";
import { trackQuestions } from "./questions.js";
import { type Response, trackServerRequests } from "./server-requests.js";
import {
  asProtocolError,
  type Finish,
  finishTask,
  hasNotes,
  readFinalReply,
  readToolReply,
  type ToolReply,
  writeToolReply,
} from "./tool-reply.js";
import type { Next, ToolCall, ToolStage } from "./tool-stage.js";

const MAX_TASKS = 1000;
const LISTING_WAIT_MS = 5000;

export interface ToolLayer {
  /** The first stands nearest the client. */
  stages: readonly ToolStage[];
  /** Tools for which this is false are in no listing. */
  serves?: (name: string, tool: ListedTool | undefined) => boolean;
  /** Hears of each call that was answered: what the server said, and what the client got. */
  onAnswered?: (fromServer: ToolReply | undefined, toClient: ToolReply, call: ToolCall) => void;
  /** Hears of each page of a listing: what the server serves, and what the client got. */
  onListed?: (fromServer: Fields, toClient: Fields, serverName: string | undefined) => void;
}

/** One request of the client's. `extra` is what the transport said of it, such as who sent it. */
interface Exchange {
  request: Fields;
  extra: unknown;
  signal: AbortSignal;
}

export function interceptTools<T extends Transport>(transport: T, layer: ToolLayer): T {
  return intercept(transport, (link) => toolInterceptor(link, layer));
}

export function toolInterceptor(
  link: Link,
  { stages, serves, onAnswered, onListed }: ToolLayer,
): Interceptor {
  const server = trackServerRequests(link);
  const questions = trackQuestions();
  const open = new Map<unknown, AbortController>();
  const tasks = new Map<unknown, Finish | undefined>();
  let initializeParams: Fields = {};
  let serverName: string | undefined;
  let knownTools: Tools = new Map();
  let listing: Promise<Tools> | undefined;
  let freshUntil = Infinity;

  const servedIn = (page: Fields): Fields[] =>
    toolsOf(page).filter((tool) => serves?.(String(tool.name), readListedTool(tool)) ?? true);

  /** A call can come before any listing, so the server is asked in the name of that call. */
  function currentTools({ request, extra }: Exchange): Promise<Tools> {
    const listPage = async (cursor: unknown): Promise<Fields> => {
      const { progressToken: _theirs, ..._meta } = metaOf(request);
      const params = { _meta, ...(cursor !== undefined && { cursor }) };
      const own = { jsonrpc: "2.0", id: `sluice-${randomUUID()}`, method: "tools/list", params };
      const { message } = await server.ask(own, extra, AbortSignal.timeout(LISTING_WAIT_MS));
      if (!isRecord(message.result)) throw message.error;
      return message.result;
    };
    listing ??= listAllPages(listPage).then(
      (pages) => {
        const lives = pages.map(({ ttlMs }) => (typeof ttlMs === "number" ? ttlMs : Infinity));
        freshUntil = performance.now() + Math.min(...lives);
        const tools = pages.flatMap(servedIn);
        knownTools = new Map(tools.map((tool) => [String(tool.name), readListedTool(tool)]));
        return knownTools;
      },
      () => {
        // After a refusal or a silence, the next call asks again.
        listing = undefined;
        return knownTools;
      },
    );
    return listing;
  }

  async function listTools(exchange: Exchange): Promise<Response> {
    const { request, extra, signal } = exchange;
    if (fieldsOf(request.params).cursor === undefined) listing = undefined;
    const tools = await currentTools(exchange);
    const response = await server.ask(request, extra, signal);
    const { result } = response.message;
    if (!isRecord(result)) return response;
    const context = { tools, client: clientOf(request, initializeParams) };
    const served: Fields = { ...result, tools: servedIn(result) };
    const page = stages.reduceRight((inner, stage) => stage.list(inner, context), served);
    onListed?.(served, page, serverName);
    return { ...response, message: { ...response.message, result: page } };
  }

  async function callTool(exchange: Exchange): Promise<Response> {
    const { request, extra, signal } = exchange;
    const params = fieldsOf(request.params);
    let original: (Response & { reply: ToolReply }) | undefined;
    const askServer: Next = async ({ args, signal: until, onProgress, onQuestion }) => {
      const isChanged = args !== params.arguments;
      const sent = isChanged ? { ...request, params: { ...params, arguments: args } } : request;
      const ask = (): Promise<Response> =>
        questions.during(request.id, onQuestion, () => server.ask(sent, extra, until, onProgress));
      let response = await ask();
      // The tool's schema has changed, and with it the headers to send. The call did not run.
      if (fieldsOf(response.message.error).code === RPC_ERROR.headerMismatch) {
        listing = undefined;
        await currentTools(exchange);
        response = await ask();
      }
      original = { ...response, reply: readToolReply(response.message) };
      return original.reply;
    };
    const run = stages.reduceRight<Next>(
      (next, stage) => (call) => stage.call(call, next),
      askServer,
    );
    const client = clientOf(request, initializeParams);
    const remote = isRemote(extra);
    const call: ToolCall = {
      name: String(params.name),
      args: params.arguments,
      client: { ...client, name: assumedClientName(client.name, remote) },
      serverName: () => serverName,
      owner: ownerOfRequest(extra),
      remote,
      signal,
      tools: () => currentTools(exchange),
      freshTools() {
        if (performance.now() >= freshUntil) [listing, freshUntil] = [undefined, Infinity];
        return currentTools(exchange);
      },
      knownTools: () => knownTools,
    };
    const reply = await run(call);

    if (reply.kind === "task") tasks.set(reply.taskId, reply.finish);
    if (tasks.size > MAX_TASKS) tasks.delete(tasks.keys().next().value);
    if (!signal.aborted) onAnswered?.(original?.reply, reply, call);
    // The server's own message is sent if it can be, since the relay then keeps its very bytes.
    if (reply === original?.reply && !hasNotes(reply)) return original;
    // A client that asked for a task takes only a task or an error of the protocol.
    const isRefusedTask = isRecord(params.task) && original?.reply.kind !== "result";
    const told = isRefusedTask ? asProtocolError(reply) : reply;
    return { message: writeToolReply(request, told), sendOptions: original?.sendOptions };
  }

  function finishOf(taskId: unknown): Finish {
    const unknown = stages.flatMap((stage) => stage.finishUnknownTask ?? []);
    const steps = tasks.has(taskId) ? [tasks.get(taskId)] : unknown;
    return async (given) => {
      let reply = given;
      for (const step of steps.toReversed()) reply = (await step?.(reply)) ?? reply;
      return reply;
    };
  }

  /** In revision 2025-11-25, the reply to tasks/result is the call's own. */
  async function getTaskResult({ request, extra, signal }: Exchange): Promise<Response> {
    const response = await server.ask(request, extra, signal);
    const given = readFinalReply(response.message);
    const reply = await finishOf(fieldsOf(request.params).taskId)(given);
    return reply === given ? response : { ...response, message: writeToolReply(request, reply) };
  }

  /** In revision 2026-07-28, a task holds its outcome, in a reply or in a notification. */
  async function withTaskFinished(message: Fields, key: "result" | "params"): Promise<Fields> {
    const task = fieldsOf(message[key]);
    const finished = await finishTask(task, finishOf(task.taskId));
    return finished === task ? message : { ...message, [key]: finished };
  }

  async function getTask({ request, extra, signal }: Exchange): Promise<Response> {
    const response = await server.ask(request, extra, signal);
    return { ...response, message: await withTaskFinished(response.message, "result") };
  }

  const handlers = new Map<unknown, (exchange: Exchange) => Promise<Response>>([
    ["tools/list", listTools],
    ["tools/call", callTool],
    ["tasks/result", getTaskResult],
    ["tasks/get", getTask],
  ]);

  async function answer(request: Fields, extra: unknown, handle: typeof callTool): Promise<void> {
    const controller = new AbortController();
    const { signal } = controller;
    open.set(request.id, controller);
    const { message, sendOptions } = await handle({ request, extra, signal }).catch(
      (error: unknown): Response => ({
        message: errorFor(request.id, RPC_ERROR.internal, errorMessage(error)),
      }),
    );
    if (open.get(request.id) === controller) open.delete(request.id);
    if (!signal.aborted) await link.toClient(message, sendOptions);
  }

  return {
    fromClient(given, extra) {
      const message = fieldsOf(given);
      const handle = isRequest(message) && handlers.get(message.method);
      if (handle) {
        return void answer(message, extra, handle).catch((error: unknown) =>
          link.onError(new Error(errorMessage(error), { cause: error })),
        );
      }
      if (message.method === "initialize") initializeParams = fieldsOf(message.params);
      questions.fromClient(message);
      const id = cancelledId(message);
      const cancelled = open.get(id);
      // The server is not told of a call that a stage has kept from it so far.
      if (!cancelled || server.abandon(id)) link.toServer(given, extra);
      cancelled?.abort();
    },

    // Nobody waits for these calls any more, so however they end, no tool is to blame.
    onClose() {
      for (const [id, controller] of open) {
        server.abandon(id);
        controller.abort();
      }
    },

    async fromServer(given, sendOptions) {
      const message = fieldsOf(given);
      if (message.method === "initialize" || message.method === "server/discover") {
        throw new TypeError(
          "This is a client's transport, and Sluice wraps a server's. Use wrapClient(client) of @mcp-sluice/proxy.",
        );
      }
      serverName ??= serverNameIn(fieldsOf(message.result));
      questions.fromServer(message, sendOptions);
      if (server.take({ message, sendOptions })) return;
      if (message.method === "notifications/tools/list_changed") listing = undefined;
      const isTask = message.method === "notifications/tasks";
      return link.toClient(isTask ? await withTaskFinished(message, "params") : given, sendOptions);
    },
  };
}
