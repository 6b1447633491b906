import { errorFor, RPC_ERROR } from "@mcp-sluice/internal/mcp";
import type { OutgoingHttpHeaders, ServerResponse } from "node:http";

/** A request that is turned away before any tool runs. */
export class Refusal extends Error {
  readonly status: number;
  readonly headers: OutgoingHttpHeaders;
  readonly code: number;

  constructor(status: number, message: string, { headers = {}, code = RPC_ERROR.server } = {}) {
    super(message);
    this.status = status;
    this.headers = headers;
    this.code = code;
  }
}

export function unavailable(reason: string): Refusal {
  return new Refusal(503, `${reason} Nothing was run; send the request again.`, {
    headers: { "retry-after": "1" },
  });
}

export function sendRefusal(
  response: ServerResponse,
  { status, code, message, headers }: Refusal,
): void {
  sendJson(response, status, errorFor(null, code, message), headers);
}

export function sendJson(
  response: ServerResponse,
  status: number,
  body: unknown,
  headers: OutgoingHttpHeaders = {},
): void {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(JSON.stringify(body));
}
