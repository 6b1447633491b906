import { randomUUID } from "node:crypto";
import { type Fields, fieldsOf } from "@mcp-sluice/internal/json";
import { stagedRequests } from "./client-requests.js";
import type { ProxyOptions } from "./options.js";
import { proxyLayer } from "./wrap-transport.js";

const STAGED_METHODS = new Set<unknown>(["tools/list", "tools/call", "tasks/result", "tasks/get"]);

const wrapped = new WeakSet<object>();

/**
 * Gives an MCP `Client` of either SDK all that `sluice proxy` does to tools, in this process, and
 * returns it. It may be connected already.
 *
 * @example
 * ```ts
 * import { wrapClient } from "@mcp-sluice/proxy";
 * import { Client } from "@modelcontextprotocol/sdk/client/index.js";
 *
 * const client = wrapClient(new Client({ name: "agent", version: "1.0.0" }), { maxTokens: 4000 });
 * ```
 */
export function wrapClient<Client extends object>(
  client: Client,
  options: ProxyOptions = {},
): Client {
  const holder: Fields = fieldsOf(client);
  const { request, getServerCapabilities } = holder;
  if (typeof request !== "function" || !holder.callTool || !getServerCapabilities) {
    throw new TypeError(
      "This is no Client of the MCP SDK. For a server, use wrapServer. For a framework's own client, pass its tools to wrapTools of @mcp-sluice/agents.",
    );
  }
  if (wrapped.has(client)) throw new TypeError("This client is wrapped already.");
  // A store is given so that a later client can read it, which then needs the same owner.
  const owner = options.owner ?? (options.store ? undefined : randomUUID());
  const send = async (...args: unknown[]): Promise<unknown> => request.apply(client, args);
  const isConnected = (): boolean => holder.transport !== undefined;
  const staged = stagedRequests({ send, isConnected }, proxyLayer({ ...options, owner }), options);
  // Both SDKs send every request through this one method.
  holder.request = (message: Fields, ...rest: unknown[]): unknown =>
    STAGED_METHODS.has(message.method)
      ? staged(message, rest)
      : request.call(client, message, ...rest);
  if (isConnected()) listAnewOnFirstUse(holder);
  wrapped.add(client);
  return client;
}

/**
 * The SDK remembers a listing. One from before the wrapping lacks `read_result`, and has output
 * schemas by which the SDK would refuse a cut result after its tool had run.
 */
function listAnewOnFirstUse(client: Fields): void {
  const { listTools, callTool } = client;
  if (typeof listTools !== "function" || typeof callTool !== "function") return;
  let isStale = true;
  const list = async (params?: unknown, options?: unknown): Promise<unknown> => {
    const how = isStale ? { ...fieldsOf(options), cacheMode: "refresh" } : options;
    const listing: unknown = await listTools.call(client, params, how);
    isStale = false;
    return listing;
  };
  client.listTools = list;
  client.callTool = async (...args: unknown[]): Promise<unknown> => {
    const { signal, timeout } = fieldsOf(args.at(-1));
    // If the server is in trouble, the call itself will say so.
    if (isStale) await list(undefined, { signal, timeout }).catch(() => {});
    return callTool.apply(client, args);
  };
}
