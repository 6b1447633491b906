import { errorCode, errorMessage } from "@mcp-sluice/internal/errors";
import { type Fields, fieldsOf } from "@mcp-sluice/internal/json";
import { cancelledId, errorFor, isRequest, isResponse, RPC_ERROR } from "@mcp-sluice/internal/mcp";
import { cutToCharacters, maskSecrets } from "@mcp-sluice/internal/text";
import type { IncomingMessage } from "node:http";
import { text as readText } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { ToolFailure } from "@mcp-sluice/failure";
import { decode, encode } from "../wire.js";
import {
  type Connection,
  type ConnectionEvents,
  failedReply,
  type Upstream,
} from "./connection.js";
import { routingHeaders } from "./http-headers.js";
import {
  type HttpRequest,
  isEventStream,
  readEvents,
  request,
  type StreamPosition,
} from "./http-stream.js";

const RETRY_MS = 1000;
const POST_HEADERS = {
  "content-type": "application/json",
  accept: "application/json, text/event-stream",
};

export function openHttp(
  upstream: Extract<Upstream, { url: string }>,
  events: ConnectionEvents,
): Connection {
  const url = new URL(upstream.url);
  const session: Record<string, string> = {};
  const schemas = new Map<unknown, unknown>();
  /** Requests with no answer yet. Aborting one closes its stream. */
  const unanswered = new Map<unknown, AbortController>();
  const closing = new AbortController();
  // Nothing may overtake the end of the handshake.
  let handshake: Promise<unknown> = Promise.resolve();

  const call = (options: HttpRequest): Promise<IncomingMessage> =>
    request(url, { ...options, headers: { ...upstream.headers, ...session, ...options.headers } });

  function deliver(message: Fields): void {
    if (isResponse(message) && !unanswered.delete(message.id)) return;
    const { tools, serverInfo, protocolVersion } = fieldsOf(message.result);
    if (serverInfo && typeof protocolVersion === "string") {
      session["mcp-protocol-version"] = protocolVersion;
    }
    for (const tool of Array.isArray(tools) ? tools.map(fieldsOf) : []) {
      schemas.set(tool.name, tool.inputSchema);
    }
    events.onMessage(message);
  }

  /** Delivers the messages in a text, and says whether there were any. */
  function receive(text: string): boolean {
    const decoded = decode(text);
    for (const message of decoded ? [decoded].flat() : []) deliver(message);
    return decoded !== undefined;
  }

  function resume({ lastEventId }: StreamPosition, signal: AbortSignal): Promise<IncomingMessage> {
    const headers = {
      accept: "text/event-stream",
      ...(lastEventId && { "last-event-id": lastEventId }),
    };
    return call({ method: "GET", headers, signal });
  }

  async function post(message: Fields, signal: AbortSignal): Promise<void> {
    const headers = {
      ...POST_HEADERS,
      ...routingHeaders(message, schemas),
    };
    let response = await call({ method: "POST", headers, body: encode(message), signal });
    const id = response.headers["mcp-session-id"];
    if (message.method === "initialize" && typeof id === "string") session["mcp-session-id"] = id;
    if (!isEventStream(response)) return readBody(message, response);

    const position: StreamPosition = { retryMs: RETRY_MS };
    let garbled = false;
    while (isEventStream(response)) {
      await readEvents(response, position, (data) => {
        if (!receive(data)) garbled = true;
      });
      if (!unanswered.has(message.id) || !position.lastEventId || garbled) break;
      response = await resume(position, await delay(position.retryMs, signal, { signal }));
    }
    response.destroy();
    if (garbled) {
      throw new ToolFailure("malformed_json", "The server's reply is not valid JSON-RPC.");
    }
    throw new ToolFailure("connection", "The server closed the stream without an answer.");
  }

  async function readBody(message: Fields, response: IncomingMessage): Promise<void> {
    const { statusCode: status = 0, headers } = response;
    const body = await readText(response);
    const isMessage = receive(body);
    if (isRequest(message) && !unanswered.has(message.id)) return;

    if (session["mcp-session-id"] && isRequest(message) && (await isSessionGone(status))) {
      return lose(`The server has ended the session (HTTP ${status})`);
    }
    // That is how an older server refuses the probe, and clients fall back only on this code.
    if (
      message.method === "server/discover" &&
      status >= 400 &&
      status < 500 &&
      status !== 401 &&
      status !== 403
    ) {
      return deliver(errorFor(message.id, RPC_ERROR.methodNotFound, "Method not found"));
    }
    if (status < 300) {
      throw new ToolFailure(
        isMessage || body === "" ? "bad_response" : "malformed_json",
        "The server's reply is no answer to the request.",
      );
    }
    const detail = headers.location
      ? `It redirects to ${headers.location}`
      : cutToCharacters(maskSecrets(body), 500);
    const reason = `The server answered HTTP ${status}. ${detail}`.trim();
    // A request that the server found wrong is an ordinary error, and no sign of a broken tool.
    if ([400, 413, 422].includes(status)) {
      return deliver(errorFor(message.id, RPC_ERROR.invalidParams, reason));
    }
    throw new ToolFailure("connection", reason);
  }

  /** Some servers answer an unknown session with 400, so a ping tells that from a bad request. */
  async function isSessionGone(status: number): Promise<boolean> {
    if (status !== 400) return status === 404;
    const body = encode({ jsonrpc: "2.0", id: "sluice-ping", method: "ping" });
    const response = await call({
      method: "POST",
      headers: POST_HEADERS,
      body,
      signal: closing.signal,
    });
    response.destroy();
    return response.statusCode === 400 || response.statusCode === 404;
  }

  /** The stream for what the server sends unasked. A server need not offer one. */
  async function listen(): Promise<void> {
    const position: StreamPosition = { retryMs: RETRY_MS };
    const { signal } = closing;
    while (!signal.aborted) {
      const response = await resume(position, signal).catch(() => undefined);
      if (response && !isEventStream(response)) return void response.destroy();
      if (response) await readEvents(response, position, receive);
      await delay(position.retryMs, undefined, { signal }).catch(() => {});
    }
  }

  function stop(): void {
    closing.abort();
    for (const controller of unanswered.values()) controller.abort();
    unanswered.clear();
  }

  function lose(reason: string): void {
    if (closing.signal.aborted) return;
    stop();
    events.onLost(reason, false);
  }

  function fail(message: Fields, error: unknown): void {
    if (!isRequest(message)) return;
    const reason = `${url.origin} cannot be reached: ${errorMessage(error) || errorCode(error)}`;
    deliver(
      failedReply(
        message.id,
        error instanceof ToolFailure ? error : new ToolFailure("connection", reason),
      ),
    );
  }

  return {
    send(message) {
      const controller = new AbortController();
      if (isRequest(message)) unanswered.set(message.id, controller);
      // In the newer revision, closing a request's stream is what cancels it.
      unanswered.get(cancelledId(message))?.abort();
      unanswered.delete(cancelledId(message));

      const sent = handshake
        .then(() => post(message, controller.signal))
        .catch((error: unknown) => fail(message, error));
      if (message.method !== "notifications/initialized") return;
      handshake = sent;
      void sent.then(listen);
    },
    async close() {
      stop();
      if (!session["mcp-session-id"]) return;
      const ending = call({ method: "DELETE", headers: {}, signal: AbortSignal.timeout(RETRY_MS) });
      (await ending.catch(() => undefined))?.destroy();
    },
  };
}
