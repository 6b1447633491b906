import type { Readable } from "node:stream";
import { ToolError } from "@mcp-sluice/internal/errors";
import { type Fields, fieldsOf } from "@mcp-sluice/internal/json";
import { errorFor, RPC_ERROR, withRelayFacts } from "@mcp-sluice/internal/mcp";

/** A server to start, or the address of one that speaks Streamable HTTP. */
export type Upstream =
  | { command: string; args?: readonly string[]; env?: NodeJS.ProcessEnv; cwd?: string }
  | { url: string; headers?: Readonly<Record<string, string>> };

export interface ConnectionEvents {
  onMessage: (message: Fields) => void;
  /** Something on stdout that is no message. */
  onStray: (line: string) => void;
  /** A line of the server's stderr, masked. */
  onLog: (line: string) => void;
  /** The server is gone. Called once, and not after `close`. */
  onLost: (reason: string, neverStarted: boolean) => void;
  /** The server lives, but has forgotten the session and wants a new handshake. */
  onSessionEnded: () => void;
  /** This request was sent in a session that had ended, so it did not run. */
  onNotRun: (request: Fields) => void;
  /** While the client lags behind, a promise until which nothing more is to be read. */
  whenRead: () => Promise<unknown> | undefined;
}

export interface Connection {
  send(message: Fields): void;
  close(): Promise<void>;
}

/** An answer in place of one that the server could not give. */
export function failedReply(id: unknown, failure: Error): Fields {
  const reply = errorFor(id, RPC_ERROR.server, failure.message);
  // Only a tool call gets a result made from the error. Other requests get its fields as `data`.
  const data = failure instanceof ToolError && { data: failure.toJSON() };
  return withRelayFacts({ ...reply, error: { ...fieldsOf(reply.error), ...data } }, { failure });
}

/** Holds a stream of the server's back while the client lags, so that nothing piles up here. */
export function keepPace(stream: Readable, whenRead: ConnectionEvents["whenRead"]): void {
  stream.on("data", () => {
    const caughtUp = whenRead();
    if (!caughtUp) return;
    stream.pause();
    void caughtUp.then(() => stream.resume());
  });
}
