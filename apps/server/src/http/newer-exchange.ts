// A POST in revision 2026-07-28, which the transport of SDK 1.x would turn away.
import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import { type Fields, fieldsOf } from "@mcp-sluice/internal/json";
import { errorFor, isResponse, metaOf, RPC_ERROR, revisionOf } from "@mcp-sluice/internal/mcp";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { sendJson } from "./refusal.js";

const NAMED_METHODS = new Set<unknown>(["tools/call", "prompts/get"]);

/** A gateway may route by these headers, so they must say what the body says. */
export function headerMismatch(headers: IncomingHttpHeaders, request: Fields): Fields | undefined {
  const { id, method, params } = request;
  const expected = {
    "mcp-protocol-version": revisionOf(request),
    "mcp-method": method,
    "mcp-name": NAMED_METHODS.has(method) ? fieldsOf(params).name : undefined,
  };
  const [wrong] =
    Object.entries(expected).find(
      ([name, value]) => value !== undefined && decoded(headers[name]) !== value,
    ) ?? [];
  return wrong === undefined
    ? undefined
    : errorFor(
        id,
        RPC_ERROR.headerMismatch,
        `The header ${wrong} is missing, or differs from the body.`,
      );
}

function decoded(header: unknown): unknown {
  const [, base64] = /^=\?base64\?(.*)\?=$/.exec(String(header)) ?? [];
  return base64 === undefined ? header : Buffer.from(base64, "base64").toString();
}

export function sendReply(response: ServerResponse, reply: Fields, usualStatus: number): void {
  const isUnknownMethod = fieldsOf(reply.error).code === RPC_ERROR.methodNotFound;
  sendJson(response, isUnknownMethod ? 404 : usualStatus, reply);
}

/** It answers with plain JSON, or with a stream once there is progress to report. */
export function oneRequestTransport(request: Fields, response: ServerResponse): Transport {
  const transport: Transport = {
    start: async () => {},
    close: async () => transport.onclose?.(),
    async send(given) {
      const message = fieldsOf(given);
      if (response.writableEnded) return;
      if (isResponse(message) && !response.headersSent) return sendReply(response, message, 200);
      if (metaOf(request).progressToken === undefined) return;
      if (!response.headersSent) response.writeHead(200, { "content-type": "text/event-stream" });
      response.write(`data: ${JSON.stringify(message)}\n\n`);
      if (isResponse(message)) response.end();
    },
  };
  return transport;
}
