// JSON-RPC messages, as MCP uses them in the revisions of 2025 and in 2026-07-28.
import { type Fields, fieldsOf } from "../json/fields.js";

/** The error numbers of JSON-RPC, of the SDK, and of revision 2026-07-28. */
export const RPC_ERROR = {
  parse: -32700,
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  internal: -32603,
  /** Any error of a server's own. The SDK uses it for a closed connection. */
  server: -32000,
  timeout: -32001,
  headerMismatch: -32020,
  missingCapability: -32021,
  unsupportedVersion: -32022,
  urlElicitationRequired: -32042,
};

export function isRequest(message: Fields): boolean {
  return message.method !== undefined && message.id !== undefined;
}

export function isResponse(message: Fields): boolean {
  return message.method === undefined;
}

/** The id of the request that this message cancels, if it is a cancellation. */
export function cancelledId(message: Fields): unknown {
  return message.method === "notifications/cancelled"
    ? fieldsOf(message.params).requestId
    : undefined;
}

export function cancellation(requestId: unknown, reason: string): Fields {
  return { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId, reason } };
}

export function metaOf(request: Fields): Fields {
  return fieldsOf(fieldsOf(request.params)._meta);
}

/** From revision 2026-07-28 on, every request names its revision. */
export function revisionOf(request: Fields): string | undefined {
  const revision = metaOf(request)["io.modelcontextprotocol/protocolVersion"];
  return typeof revision === "string" ? revision : undefined;
}

/** Our own answer to a request. Revision 2026-07-28 wants every result to name its type. */
export function resultFor(request: Fields, result: Fields): Fields {
  const typed = revisionOf(request) ? { resultType: "complete", ...result } : result;
  return { jsonrpc: "2.0", id: request.id, result: typed };
}

export function errorFor(id: unknown, code: number, message: string): Fields {
  return { jsonrpc: "2.0", id, error: { code, message } };
}
