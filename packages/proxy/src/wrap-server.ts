import { logFailure } from "@mcp-sluice/failure/private";
import { type Fields, fieldsOf, isRecord } from "@mcp-sluice/internal/json";
import { interceptConnections, type ToolLayer, toolInterceptor } from "@mcp-sluice/internal/mcp";
import { canWatchHandlers, watchHandlers } from "./handler-throws.js";
import type { ProxyOptions } from "./options.js";
import { proxyLayer, refuseOptionsForThrows } from "./wrap-transport.js";

const NO_OPTIONS: ProxyOptions = {};

// Servers that are made for each request share their limits if they are given one options object.
const layers = new WeakMap<ProxyOptions, ToolLayer>();
const wrapped = new WeakMap<object, ToolLayer>();

/**
 * Gives a server all that `sluice proxy` does to tools: bounded results and `read_result`, portable
 * schemas, argument repair, limits and the failure protocol. It takes an `McpServer` or a `Server` of
 * either SDK, a `FastMCP`, or anything else with a `connect(transport)`, and returns it.
 *
 * @example
 * ```ts
 * import { wrapServer } from "@mcp-sluice/proxy";
 * import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
 *
 * const options = { concurrency: 10 };
 * const handler = createMcpHandler(() => {
 *   const server = new McpServer({ name: "notes", version: "1.0.0" });
 *   server.registerTool("ping", {}, () => ({ content: [{ type: "text", text: "pong" }] }));
 *   return wrapServer(server, options);
 * });
 * ```
 */
export function wrapServer<Server extends object>(
  server: Server,
  options: ProxyOptions = NO_OPTIONS,
): Server {
  const layer =
    layers.get(options) ?? proxyLayer({ ...options, onError: options.onError ?? logFailure });
  layers.set(options, layer);
  const given = fieldsOf(typeof server === "function" ? Reflect.get(server, "prototype") : server);
  // A low-level `Server` answers a throw with an internal error, which shows on the transport.
  if (!canWatchHandlers(given) && !("setRequestHandler" in given)) {
    const fix = "Define its tools with the kit, or wrap their handlers with failures.wrap.";
    refuseOptionsForThrows(options, "On this kind of server, wrapServer", fix);
  }
  if ("addTool" in given && "sessions" in given) wrapFastMcp(given, options);
  else wrap(given, layer);
  return server;
}

function wrap(given: Fields, layer: ToolLayer): void {
  // An `McpServer` holds a `Server`, which some hosts connect directly.
  const server = "registerTool" in given ? fieldsOf(given.server) : given;
  if (wrapped.get(server) === layer) return;
  if (wrapped.has(server)) {
    throw new TypeError(
      "This is wrapped already, with other options. All fastmcp servers of a process share one set.",
    );
  }
  if (isRecord(server.transport)) {
    throw new TypeError(
      "Call wrapServer before the server is connected, or its first calls would pass unseen.",
    );
  }
  watchHandlers(given);
  interceptConnections(server, (link) => toolInterceptor(link, layer));
  wrapped.set(server, layer);
}

/** fastmcp shows a session only once it is serving, and a stateless one never, so their class is wrapped. */
function wrapFastMcp(server: Fields, options: ProxyOptions): void {
  // The name is a variable, so that bundlers do not look for a package that most users lack.
  const name = "fastmcp";
  for (const method of ["start", "connect"]) {
    const original = server[method];
    if (typeof original !== "function") continue;
    server[method] = async (...args: unknown[]): Promise<unknown> => {
      const { FastMCP, FastMCPSession } = fieldsOf(await import(name).catch(() => undefined));
      if (
        typeof FastMCP !== "function" ||
        !(server instanceof FastMCP) ||
        typeof FastMCPSession !== "function"
      ) {
        throw new TypeError(
          "This copy of fastmcp cannot be found from here. Call wrapServer(FastMCPSession) instead.",
        );
      }
      wrapServer(FastMCPSession, options);
      return original.apply(server, args);
    };
  }
}
