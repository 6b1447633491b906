// The fixture server on HTTP, in both revisions, bare or behind Sluice.
import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import {
  createMcpHandler,
  type EventStore,
  hostHeaderValidationResponse,
  isLegacyRequest,
  type JSONRPCMessage,
  localhostAllowedHostnames,
  WebStandardStreamableHTTPServerTransport as SessionTransport,
} from "@modelcontextprotocol/server";
import { type ProxyOptions, wrapServer, wrapTransport } from "../../../packages/proxy/src/index.js";
import { fixtureServer } from "./server.js";

type Listener = (incoming: IncomingMessage, outgoing: ServerResponse) => Promise<void>;

/** Without options, the server is bare. */
export function fixtureListener(options?: ProxyOptions): Listener {
  // In 2026-07-28 the SDK makes a transport for each request, so the server is what gets wrapped.
  const stateless = createMcpHandler(() => {
    const server = fixtureServer(stateless.notify);
    return options ? wrapServer(server, options) : server;
  });

  const sessions = new Map<string | null, SessionTransport>();
  async function newSession(): Promise<SessionTransport> {
    const transport: SessionTransport = new SessionTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, transport),
      eventStore: eventStore(),
      retryInterval: 100,
    });
    const server = fixtureServer(stateless.notify);
    await server.connect(options ? wrapTransport(transport, options) : transport);
    return transport;
  }

  return listenerOf(async (request) => {
    const refusal = hostHeaderValidationResponse(request, localhostAllowedHostnames());
    if (refusal) return refusal;
    if (!(await isLegacyRequest(request))) return stateless.fetch(request);
    const session = sessions.get(request.headers.get("mcp-session-id")) ?? (await newSession());
    return session.handleRequest(request);
  });
}

/** Keeps a session's messages, so that a client can resume a stream. An event's id is its place. */
function eventStore(): EventStore {
  const events: { stream: string; message: JSONRPCMessage }[] = [];
  return {
    storeEvent: async (stream, message) => String(events.push({ stream, message }) - 1),
    async replayEventsAfter(lastId, { send }) {
      const stream = events[Number(lastId)]?.stream ?? "";
      for (const [id, event] of events.entries()) {
        if (id > Number(lastId) && event.stream === stream) await send(String(id), event.message);
      }
      return stream;
    },
  };
}

function listenerOf(fetch: (request: Request) => Promise<Response>): Listener {
  return async (incoming, outgoing) => {
    const { method, url, headersDistinct } = incoming;
    const headers = Object.entries(headersDistinct).map(([name, values]) => [name, String(values)]);
    const body = method === "POST" ? await buffer(incoming) : undefined;
    const response = await fetch(new Request(`http://127.0.0.1${url}`, { method, headers, body }));
    outgoing.writeHead(response.status, Object.fromEntries(response.headers)).flushHeaders();
    // The suite hangs up on a stream once it has seen enough.
    await pipeline(response.body ?? [], outgoing).catch(() => {});
  };
}
