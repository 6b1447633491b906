import type { Fields } from "@mcp-sluice/internal/json";
import { errorFor, RPC_ERROR, withRelayFacts } from "@mcp-sluice/internal/mcp";

/** A server to start, or the address of one that speaks Streamable HTTP. */
export type Upstream =
  | { command: string; args?: readonly string[]; env?: NodeJS.ProcessEnv; cwd?: string }
  | { url: string; headers?: Readonly<Record<string, string>> };

export interface ConnectionEvents {
  onMessage(message: Fields): void;
  /** Something on stdout that is no message. */
  onStray(line: string): void;
  /** A line of the server's stderr, masked. */
  onLog(line: string): void;
  /** The server or its session is gone. Called once, and not after `close`. */
  onLost(reason: string, neverStarted: boolean): void;
}

export interface Connection {
  send(message: Fields): void;
  close(): Promise<void>;
}

/** An answer in place of one that the server could not give. */
export function failedReply(id: unknown, failure: Error): Fields {
  return withRelayFacts(errorFor(id, RPC_ERROR.server, failure.message), { failure });
}
