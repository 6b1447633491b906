import type { ServerOptions } from "../create-server.js";
import type { ToolsetName } from "../toolsets.js";
import type { Grant } from "./tokens.js";

export interface HttpOptions extends ServerOptions {
  /** Default: 127.0.0.1. */
  host?: string;
  /** 0 takes any free one. */
  port: number;
  /** Default: `review` alone. */
  toolsets?: readonly ToolsetName[];
  /** With any, every request needs one. Required off loopback, and with `commit`. */
  tokens?: readonly Grant[];
  /** Names to accept in Host and Origin, beside loopback's and `host`. */
  allowHosts?: readonly string[];
  /** How many requests may be in flight. More are refused with 503. Default: 500. */
  maxRequests?: number;
}

export interface HttpServer {
  url: string;
  /** Takes no more requests, and resolves when those in flight are answered, or after 25 s. */
  close: () => Promise<void>;
}

/**
 * Serves stateless Streamable HTTP at `/mcp`, and `/health`.
 *
 * @example
 * ```ts
 * import { serveHttp } from "@mcp-sluice/server";
 *
 * const { url, close } = await serveHttp({ port: 0, toolsets: ["review"] });
 * (await fetch(new URL("/health", url))).status; // => 200
 * await close();
 * ```
 */
export async function serveHttp(options: HttpOptions): Promise<HttpServer> {
  return (await import("./listen.js")).listen(options);
}
