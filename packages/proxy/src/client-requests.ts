// Turns calls of a client's `request` method into messages for the stages, and back.
import { errorMessage } from "@mcp-sluice/internal/errors";
import { type Fields, fieldsOf } from "@mcp-sluice/internal/json";
import {
  cancellation,
  cancelledId,
  metaOf,
  RPC_ERROR,
  signalIn,
  type ToolLayer,
  toolInterceptor,
  withRelayFacts,
} from "@mcp-sluice/internal/mcp";
import type { ProxyOptions } from "./options.js";

// SDK 1.x wants a result's schema to have `safeParse`, and 2.x wants a Standard Schema.
const ANY_RESULT = {
  safeParse: (data: unknown) => ({ success: true, data }),
  "~standard": { version: 1, vendor: "sluice", validate: (value: unknown) => ({ value }) },
};

/** The client as it was before it was wrapped. */
interface Sender {
  send: (...args: unknown[]) => Promise<unknown>;
  isConnected: () => boolean;
}

/** One request of the application's. */
interface Exchange {
  id: number;
  schema: unknown;
  options: Fields;
  /** The request as it was sent to the server, once it has been. */
  sent?: Promise<unknown>;
  /** What the SDK threw, and the error that stood for it in the stages. */
  thrown?: { cause: unknown; error: Fields; isServers: boolean };
}

export function stagedRequests(
  { send, isConnected }: Sender,
  layer: ToolLayer,
  { onFailure }: ProxyOptions,
): (request: Fields, rest: unknown[]) => Promise<unknown> {
  const waiting = new Map<unknown, (response: Fields) => void>();
  const running = new Map<unknown, AbortController>();
  let lastId = 0;

  const interceptor = toolInterceptor(
    {
      toServer(given, extra) {
        // The interceptor hands back the `extra` that it was given.
        const [message, exchange] = [fieldsOf(given), extra as Exchange];
        const cancelled = cancelledId(message);
        if (cancelled === undefined) void askServer(message, exchange).then(interceptor.fromServer);
        else running.get(cancelled)?.abort(signalIn(exchange.options)?.reason);
      },
      toClient: async (message) => waiting.get(fieldsOf(message).id)?.(fieldsOf(message)),
      onError: () => {},
    },
    layer,
  );

  async function askServer(message: Fields, exchange: Exchange): Promise<Fields> {
    const { id, method, params } = message;
    const controller = new AbortController();
    running.set(id, controller);
    try {
      // The stages list the tools by themselves when a call comes first.
      if (id !== exchange.id) {
        return {
          id,
          result: await send({ method, params }, ANY_RESULT, { signal: controller.signal }),
        };
      }
      const options = {
        ...exchange.options,
        ...reportingProgress(message, exchange.options),
        signal: controller.signal,
      };
      exchange.sent = send(
        { method, params },
        ...(exchange.schema ? [exchange.schema] : []),
        options,
      );
      return { id, result: await exchange.sent };
    } catch (cause) {
      const { code, data } = fieldsOf(cause);
      const isServers = isConnected() && isServersCode(code);
      const error = {
        code: isServers ? code : RPC_ERROR.server,
        message: errorMessage(cause),
        data,
      };
      if (id === exchange.id) exchange.thrown = { cause, error, isServers };
      const failure = !isServers && cause instanceof Error ? cause : undefined;
      return withRelayFacts({ id, error }, { failure });
    } finally {
      running.delete(id);
    }
  }

  /** A stage asks for progress with a token, but the SDK hears only of tokens that it made itself. */
  function reportingProgress(message: Fields, { onprogress }: Fields): Fields {
    const { progressToken } = metaOf(message);
    if (progressToken === undefined) return {};
    const report = { method: "notifications/progress", params: { progressToken } };
    return {
      onprogress(progress: unknown) {
        void interceptor.fromServer(report);
        if (typeof onprogress === "function") onprogress(progress);
      },
    };
  }

  function resultOf(response: Fields, { thrown }: Exchange): unknown {
    // An application signs in or reconnects by the class of such an error. A halt matters more.
    const isConnections = thrown && !thrown.isServers && onFailure !== "halt";
    if (thrown && (isConnections || response.error === thrown.error)) throw thrown.cause;
    if (!response.error) return response.result;
    throw Object.assign(new Error(errorMessage(response.error)), response.error);
  }

  return async (request, rest) => {
    // In SDK 2.x, the schema of the result may be left out.
    const [schema, options] = isSchema(rest[0]) ? rest : [undefined, ...rest];
    const exchange: Exchange = { id: ++lastId, schema, options: fieldsOf(options) };
    const { id } = exchange;
    const signal = signalIn(options);
    signal?.throwIfAborted();
    const cancel = (): void => {
      interceptor.fromClient(cancellation(id, "Cancelled"), exchange);
      waiting.get(id)?.({});
    };
    signal?.addEventListener("abort", cancel);
    const response = await new Promise<Fields>((resolve) => {
      waiting.set(id, resolve);
      interceptor.fromClient({ ...request, jsonrpc: "2.0", id }, exchange);
    });
    waiting.delete(id);
    signal?.removeEventListener("abort", cancel);
    // A request that was cancelled on its way fails with the SDK's own error.
    if (signal?.aborted) await exchange.sent;
    signal?.throwIfAborted();
    return resultOf(response, exchange);
  };
}

function isSchema(value: unknown): boolean {
  return "safeParse" in fieldsOf(value) || "~standard" in fieldsOf(value);
}

/** SDK 1.x also gives a number to its own timeout, and to an HTTP status. */
function isServersCode(code: unknown): boolean {
  if (typeof code !== "number") return false;
  return code !== RPC_ERROR.timeout && (code < -1 || code > 599);
}
