// node:http and not fetch, which gives up on a reply after five minutes.
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { setTimeout as delay } from "node:timers/promises";
import { createParser } from "eventsource-parser";
import { type ConnectionEvents, keepPace } from "./connection.js";

export const FIRST_RETRY_MS = 1000;
const MIN_RETRY_MS = 250;
const MAX_BACKOFF_MS = 30_000;
const MAX_RETRY_MS = 3_600_000;
const NOT_OFFERED = 405;

export interface HttpRequest {
  method: "GET" | "POST" | "DELETE";
  headers: Record<string, string>;
  body?: string;
  signal: AbortSignal;
}

/** Redirects are not followed: they would carry the headers to another address. */
export function request(url: URL, { body, ...options }: HttpRequest): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    // A connection of its own, since a kept one that the server has closed would fail a write.
    const settings = { ...options, agent: false };
    (url.protocol === "https:" ? https : http)
      .request(url, settings, resolve)
      .on("error", reject)
      .end(body);
  });
}

export function isEventStream(response: IncomingMessage): boolean {
  return (
    response.statusCode === 200 &&
    /^text\/event-stream/i.test(response.headers["content-type"] ?? "")
  );
}

/** Where a stream that broke can be taken up again, and how soon. */
export interface StreamPosition {
  lastEventId?: string;
  retryMs: number;
}

/** Resolves when the stream ends or breaks. */
export async function readEvents(
  response: IncomingMessage,
  position: StreamPosition,
  whenRead: ConnectionEvents["whenRead"],
  onData: (data: string) => void,
): Promise<void> {
  const parser = createParser({
    onRetry(ms) {
      position.retryMs = Math.min(Math.max(ms, MIN_RETRY_MS), MAX_RETRY_MS);
    },
    onEvent({ id, event = "message", data }) {
      position.lastEventId = id ?? position.lastEventId;
      if (event === "message" && data !== "") onData(data);
    },
  });
  const decoder = new TextDecoder();
  let endedInCr = false;
  response.on("data", (chunk: Buffer) => {
    const text = decoder.decode(chunk, { stream: true });
    // The parser would hold a final CR back, and with it the event, to see whether LF follows.
    parser.feed((endedInCr ? text.replace(/^\n/, "") : text).replace(/\r\n?/g, "\n"));
    endedInCr = text.endsWith("\r");
  });
  keepPace(response, whenRead);
  await new Promise((resolve) => response.on("error", resolve).on("close", resolve));
}

interface Listener {
  signal: AbortSignal;
  open: (position: StreamPosition) => Promise<IncomingMessage>;
  read: (response: IncomingMessage, position: StreamPosition) => Promise<void>;
  log: (line: string) => void;
}

/** Keeps the stream open on which a server sends what nobody asked for, if it offers one. */
export async function keepListening({ signal, open, read, log }: Listener): Promise<void> {
  const position: StreamPosition = { retryMs: FIRST_RETRY_MS };
  for (let failures = 0; !signal.aborted; ) {
    const response = await open(position).catch(() => undefined);
    if (response && isEventStream(response)) {
      failures = 0;
      await read(response, position);
    } else {
      response?.destroy();
      if (signal.aborted || response?.statusCode === NOT_OFFERED) return;
      const cause = response ? `HTTP ${response.statusCode}` : "no connection";
      if (++failures === 1) log(`sluice: no stream of notifications (${cause}); trying again.`);
    }
    const backoff = failures && Math.min(MAX_BACKOFF_MS, FIRST_RETRY_MS * 2 ** (failures - 1));
    await delay(Math.max(position.retryMs, backoff), undefined, { signal }).catch(() => {});
  }
}
