import type { IncomingMessage } from "node:http";
import { setTimeout as delay } from "node:timers/promises";
import { ToolFailure } from "@mcp-sluice/failure";
import { errorMessage } from "@mcp-sluice/internal/errors";
import { createParser } from "eventsource-parser";
import { MAX_MESSAGE_BYTES } from "../wire.js";
import { type ConnectionEvents, keepPace } from "./connection.js";

export const FIRST_RETRY_MS = 1000;
const MIN_RETRY_MS = 250;
const MAX_BACKOFF_MS = 30_000;
const MAX_RETRY_MS = 3_600_000;
const NOT_FOUND = 404;
const NOT_OFFERED = 405;
const EMPTY_DATA = "data:\n";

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

/** Resolves when the stream ends or breaks, and rejects if an event is over the limit. */
export async function readEvents(
  response: IncomingMessage,
  position: StreamPosition,
  whenRead: ConnectionEvents["whenRead"],
  onData: (data: string) => void,
): Promise<void> {
  let isTooLong = false;
  const parser = createParser({
    maxBufferSize: MAX_MESSAGE_BYTES,
    onError({ type }) {
      isTooLong ||= type === "max-buffer-size-exceeded";
      if (isTooLong) response.destroy();
    },
    onRetry(ms) {
      position.retryMs = Math.min(Math.max(ms, MIN_RETRY_MS), MAX_RETRY_MS);
    },
    onEvent({ id, event = "message", data }) {
      position.lastEventId = id ?? position.lastEventId;
      if (event === "message" && data.trim() !== "") onData(data.trim());
    },
  });
  const decoder = new TextDecoder();
  let [endedInCr, last] = [false, "\n"];
  // The parser drops an event that has no data, and its id with it, so each begins with empty data.
  parser.feed(EMPTY_DATA);
  response.on("data", (chunk: Buffer) => {
    if (isTooLong) return;
    const text = decoder.decode(chunk, { stream: true });
    // The parser would hold a final CR back, and with it the event, to see whether LF follows.
    const lines = last + (endedInCr ? text.replace(/^\n/, "") : text).replace(/\r\n?/g, "\n");
    parser.feed(lines.replace(/(?<=\n)\n/g, `\n${EMPTY_DATA}`).slice(1));
    last = lines.slice(-1);
    endedInCr = text.endsWith("\r");
  });
  keepPace(response, whenRead);
  await new Promise((resolve) => response.on("error", resolve).on("close", resolve));
  if (isTooLong) throw new ToolFailure("bad_response", "The server's reply is over 500 MiB.");
}

interface Listener {
  signal: AbortSignal;
  open: (position: StreamPosition) => Promise<IncomingMessage>;
  read: (response: IncomingMessage, position: StreamPosition) => Promise<void>;
  /** The session may have ended, or the server may just have no such route. */
  onNotFound: () => Promise<void>;
  log: (line: string) => void;
}

/** Keeps the stream open on which a server sends what nobody asked for, if it offers one. */
export async function keepListening({
  signal,
  open,
  read,
  onNotFound,
  log,
}: Listener): Promise<void> {
  const position: StreamPosition = { retryMs: FIRST_RETRY_MS };
  for (let failures = 0; !signal.aborted; ) {
    const response = await open(position).catch(() => undefined);
    if (response && isEventStream(response)) {
      failures = 0;
      await read(response, position).catch((error: unknown) =>
        log(`sluice: ${errorMessage(error)}`),
      );
    } else {
      response?.destroy();
      if (signal.aborted || response?.statusCode === NOT_OFFERED) return;
      const cause = response ? `HTTP ${response.statusCode}` : "no connection";
      if (++failures === 1) log(`sluice: no stream of notifications (${cause}); trying again.`);
    }
    const backoff = failures && Math.min(MAX_BACKOFF_MS, FIRST_RETRY_MS * 2 ** (failures - 1));
    await delay(Math.max(position.retryMs, backoff), undefined, { signal }).catch(() => {});
    // This comes after the wait, so that a server which ends every session at once is not flooded.
    if (response?.statusCode === NOT_FOUND && !signal.aborted) await onNotFound().catch(() => {});
  }
}
