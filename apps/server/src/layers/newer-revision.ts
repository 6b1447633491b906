// Revision 2026-07-28 in front of a server of SDK 1.x, which knows only the older ones. It has no
// handshake: each request names its revision, and each result says what it is and who sent it.
import { type Fields, fieldsOf, isRecord } from "@mcp-sluice/internal/json";
import {
  CAPABILITIES_META,
  cancelledId,
  errorFor,
  interceptConnections,
  isRequest,
  isResponse,
  metaOf,
  RPC_ERROR,
  revisionOf,
} from "@mcp-sluice/internal/mcp";
import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { tellClient } from "./tell-client.js";

export const NEWER_REVISION = "2026-07-28";

const REMOVED_METHODS = new Set<unknown>(["initialize", "ping", "logging/setLevel"]);
const CACHEABLE_METHODS = new Set<unknown>(["server/discover", "tools/list", "prompts/list"]);

// The lists depend on the caller's token and on flags, and are cheap to ask for again.
const CACHING = { ttlMs: 0, cacheScope: "private" };

export interface Identity {
  serverInfo: { name: string; version: string };
  instructions: string;
  capabilities: Fields;
}

export function serveNewerRevision(server: McpServer, identity: Identity): void {
  const { serverInfo, ...discovery } = identity;
  const completed = (result: Fields, method: unknown): Fields => ({
    resultType: "complete",
    ...(CACHEABLE_METHODS.has(method) && CACHING),
    ...result,
    _meta: { ...fieldsOf(result._meta), "io.modelcontextprotocol/serverInfo": serverInfo },
  });

  interceptConnections(server, (link) => {
    /** The method of each request of the newer revision that awaits its answer. */
    const open = new Map<unknown, unknown>();
    let hasHandshake = false;

    return {
      fromClient(given, extra) {
        const message = fieldsOf(given);
        const { id, method } = message;
        open.delete(cancelledId(message));
        if (!isRequest(message) || !isOfNewerRevision(message)) {
          hasHandshake ||= method === "initialize";
          return link.toServer(given, extra);
        }
        const refusal = refusalOf(message);
        if (refusal) return tellClient(link, refusal);
        if (method === "server/discover") {
          const result = completed({ supportedVersions: [NEWER_REVISION], ...discovery }, method);
          return tellClient(link, { jsonrpc: "2.0", id, result });
        }
        open.set(id, method);
        link.toServer(given, extra);
      },

      async fromServer(given, sendOptions) {
        const message = fieldsOf(given);
        // The newer revision allows a log message only in answer to a request that asks for it.
        if (message.method === "notifications/message" && !hasHandshake) return;
        const { id, result } = message;
        const method = open.get(id);
        const isOurs = isResponse(message) && open.delete(id) && isRecord(result);
        return link.toClient(
          isOurs ? { ...message, result: completed(result, method) } : given,
          sendOptions,
        );
      },
    };
  });
}

export function isOfNewerRevision(request: Fields): boolean {
  return revisionOf(request) !== undefined || request.method === "server/discover";
}

/** The error for a request that the newer revision does not allow. */
export function refusalOf(request: Fields): Fields | undefined {
  const { id, method } = request;
  const requested = revisionOf(request);
  if (requested !== undefined && requested !== NEWER_REVISION) {
    const message = `Unsupported protocol version: ${requested}. Older ones begin with initialize.`;
    const data = { supported: [NEWER_REVISION], requested };
    return { jsonrpc: "2.0", id, error: { code: RPC_ERROR.unsupportedVersion, message, data } };
  }
  if (requested === undefined || !isRecord(metaOf(request)[CAPABILITIES_META])) {
    const message = `_meta needs io.modelcontextprotocol/protocolVersion and ${CAPABILITIES_META}.`;
    return errorFor(id, RPC_ERROR.invalidParams, message);
  }
  return REMOVED_METHODS.has(method)
    ? errorFor(id, RPC_ERROR.methodNotFound, "Method not found")
    : undefined;
}
