import type { IncomingMessage } from "node:http";
import { text as readText } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { ToolFailure } from "@mcp-sluice/failure";
import { errorCode, errorMessage, NEVER_CONNECTED } from "@mcp-sluice/internal/errors";
import { type Fields, fieldsOf } from "@mcp-sluice/internal/json";
import { cancelledId, isRequest, isResponse, revisionOf, toolsOf } from "@mcp-sluice/internal/mcp";
import { encode } from "../wire.js";
import {
  type Connection,
  type ConnectionEvents,
  failedReply,
  type Upstream,
} from "./connection.js";
import { type HttpRequest, httpClient } from "./http-client.js";
import { routingHeaders } from "./http-headers.js";
import { replyForStatus } from "./http-status.js";
import {
  FIRST_RETRY_MS,
  isEventStream,
  keepListening,
  readEvents,
  type StreamPosition,
} from "./http-stream.js";
import { readOutput, waitingId } from "./read-output.js";

const GOODBYE_MS = 1000;
const SESSION_ID = "mcp-session-id";
// The protocol asks for the second, and some servers send the first.
const SESSION_UNKNOWN: unknown[] = [400, 404];
const MAX_EMPTY_STREAMS = 5;
const POST_HEADERS = {
  "content-type": "application/json",
  accept: "application/json, text/event-stream",
};

export function openHttp(
  upstream: Extract<Upstream, { url: string }>,
  events: ConnectionEvents,
): Connection {
  const url = new URL(upstream.url);
  const request = httpClient(url, upstream.headers);
  /** The headers that the handshake settled. A new session gets a new object. */
  let session: Record<string, string> = {};
  const schemas = new Map<unknown, unknown>();
  /** Requests with no answer yet. Aborting one closes its stream. */
  const unanswered = new Map<unknown, AbortController>();
  let isNewerRevision = false;
  let listening = new AbortController();
  // Nothing may overtake the end of the handshake.
  let handshake: Promise<unknown> = Promise.resolve();

  const call = (options: HttpRequest, sentIn = session): Promise<IncomingMessage> =>
    request({ ...options, headers: { ...sentIn, ...options.headers } });

  function deliver(message: Fields): void {
    if (isResponse(message) && !unanswered.delete(waitingId(unanswered, message.id))) return;
    const result = fieldsOf(message.result);
    if (result.serverInfo && typeof result.protocolVersion === "string") {
      session["mcp-protocol-version"] = result.protocolVersion;
    }
    for (const tool of toolsOf(result)) schemas.set(tool.name, tool.inputSchema);
    events.onMessage(message);
  }

  /** Delivers the messages in a text, and says whether it held nothing else. */
  function receive(text: string, asked?: Fields): boolean {
    const { messages, strays, doubtful = [] } = readOutput(text);
    for (const message of messages.concat(doubtful)) {
      // A reply with no id can only be to the request in whose response it came.
      const isUnaddressed = isResponse(message) && (message.id ?? null) === null;
      deliver(isUnaddressed ? { ...message, id: asked?.id } : message);
    }
    return strays.length === 0;
  }

  function resume({ lastEventId }: StreamPosition, signal: AbortSignal): Promise<IncomingMessage> {
    const headers = {
      accept: "text/event-stream",
      ...(lastEventId && { "last-event-id": lastEventId }),
    };
    return call({ method: "GET", headers, signal });
  }

  async function post(message: Fields, signal: AbortSignal): Promise<void> {
    const sentIn = session;
    const headers = { ...POST_HEADERS, ...routingHeaders(message, schemas) };
    const response = await call({ method: "POST", headers, body: encode(message), signal });
    const id = response.headers[SESSION_ID];
    if (message.method === "initialize" && typeof id === "string") session[SESSION_ID] = id;
    if (isEventStream(response)) return readStream(message, response, signal);

    const { statusCode: status = 0 } = response;
    const body = await readText(response);
    if (!isRequest(message)) return;
    if (status < 300) {
      const kind = body === "" || receive(body, message) ? "bad_response" : "malformed_json";
      throw new ToolFailure(kind, "The server's reply is no answer to the request.");
    }
    const isAddressed = readOutput(body).messages.some((reply) => reply.id === message.id);
    const isSure = status === 404 && !isAddressed;
    const mayHaveEnded = SESSION_ID in sentIn && SESSION_UNKNOWN.includes(status);
    if (!mayHaveEnded || !(isSure || (await refusesPing(sentIn, signal)))) {
      return deliver(replyForStatus(message, response, body));
    }
    endSession(sentIn);
    if (unanswered.delete(message.id)) events.onNotRun(message);
  }

  /** Each request in flight learns of the end by itself, and only the first brings news. */
  function endSession(ended: typeof session): void {
    if (ended !== session) return;
    session = {};
    listening.abort();
    events.onSessionEnded();
  }

  async function readStream(
    message: Fields,
    first: IncomingMessage,
    signal: AbortSignal,
  ): Promise<never> {
    const position: StreamPosition = { retryMs: FIRST_RETRY_MS };
    let response = first;
    let garbled = false;
    for (let empty = 0; isEventStream(response) && empty < MAX_EMPTY_STREAMS; ) {
      const [before, openedAt] = [position.lastEventId, performance.now()];
      await readEvents(response, position, events.whenRead, (data) => {
        if (!receive(data, message)) garbled = true;
      });
      if (!unanswered.has(message.id) || !position.lastEventId || garbled) break;
      // A stream that stays open with nothing to say is only waiting for a long call.
      const isEmpty =
        before === position.lastEventId && performance.now() - openedAt < FIRST_RETRY_MS;
      empty = isEmpty ? empty + 1 : 0;
      response = await resume(position, await delay(position.retryMs, signal, { signal }));
    }
    response.destroy();
    throw garbled
      ? new ToolFailure("malformed_json", "The server's reply is not valid JSON-RPC.")
      : new ToolFailure("connection", "The server closed the stream without an answer.");
  }

  /** A ping tells an ended session from a request that was itself wrong. */
  async function refusesPing(sentIn: typeof session, signal: AbortSignal): Promise<boolean> {
    const body = encode({ jsonrpc: "2.0", id: "sluice-ping", method: "ping" });
    const response = await call({ method: "POST", headers: POST_HEADERS, body, signal }, sentIn);
    response.destroy();
    return SESSION_UNKNOWN.includes(response.statusCode);
  }

  function listen(signal: AbortSignal): Promise<void> {
    const own = session;
    return keepListening({
      signal,
      open: (position) => resume(position, signal),
      read: (response, position) => readEvents(response, position, events.whenRead, receive),
      async onNotFound() {
        if (SESSION_ID in own && (await refusesPing(own, signal))) endSession(own);
      },
      log: events.onLog,
    });
  }

  /** It does nothing for a request that has had its answer. */
  function fail(message: Fields, error: unknown, controller: AbortController): void {
    if (!isRequest(message) || unanswered.get(message.id) !== controller) return;
    const reason = `${url.origin} cannot be reached: ${errorMessage(error) || errorCode(error)}`;
    const neverRan = NEVER_CONNECTED.has(errorCode(error));
    const failure =
      error instanceof ToolFailure
        ? error
        : Object.assign(new ToolFailure("connection", reason), { neverRan });
    deliver(failedReply(message.id, failure));
  }

  return {
    send(message) {
      const controller = new AbortController();
      if (isRequest(message)) unanswered.set(message.id, controller);
      // In the newer revision, closing a request's stream is what cancels it.
      unanswered.get(cancelledId(message))?.abort();
      unanswered.delete(cancelledId(message));
      if (isRequest(message)) isNewerRevision = revisionOf(message) !== undefined;
      if (isNewerRevision && cancelledId(message) !== undefined) return;

      const sent = handshake
        .then(() => post(message, controller.signal))
        .catch((error: unknown) => fail(message, error, controller));
      if (message.method !== "notifications/initialized") return;
      handshake = sent;
      listening = new AbortController();
      const { signal } = listening;
      void sent.then(() => listen(signal));
    },
    async close() {
      listening.abort();
      for (const controller of unanswered.values()) controller.abort();
      unanswered.clear();
      if (!session[SESSION_ID]) return;
      const signal = AbortSignal.timeout(GOODBYE_MS);
      (await call({ method: "DELETE", headers: {}, signal }).catch(() => undefined))?.destroy();
    },
  };
}
