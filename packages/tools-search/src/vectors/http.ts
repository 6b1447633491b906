import { isRecord, tryParse } from "@mcp-sluice/internal/json";
import { cutToCharacters, MASK, maskSecrets } from "@mcp-sluice/internal/text";

const MAX_REASON = 200;

export interface JsonRequest {
  method: "GET" | "POST" | "PUT";
  body?: unknown;
  /** The key, and the header that carries it. */
  key?: string;
  headersFor: (key: string) => Record<string, string>;
  signal: AbortSignal;
}

class HttpError extends Error {
  override name = "HttpError";
  readonly status: number;
  /** `retry` reads Retry-After from these. */
  readonly headers: Headers;

  constructor({ status, headers }: Response, reason: string) {
    super(`HTTP ${status} ${reason}`.trim());
    this.status = status;
    this.headers = headers;
  }
}

/** The reply's JSON, or undefined if it is none. */
export async function requestJson(url: URL, request: JsonRequest): Promise<unknown> {
  const { method, body, key, headersFor, signal } = request;
  const response = await fetch(url, {
    method,
    headers: { "content-type": "application/json", ...(key && headersFor(key)) },
    body: JSON.stringify(body),
    // The code and the key go to the address that was given, and nowhere else.
    redirect: "error",
    signal,
  }).catch((error: unknown) => {
    // An error about a header that cannot be sent repeats its value.
    if (key && error instanceof TypeError) error.message = error.message.replaceAll(key, MASK);
    throw error;
  });
  const text = await response.text();
  const reply = tryParse<unknown>(text, JSON.parse);
  if (response.ok) return reply;

  const reason = reasonIn(reply) ?? text;
  // Some servers repeat the key that they refuse.
  const masked = maskSecrets(key ? reason.replaceAll(key, MASK) : reason);
  throw new HttpError(response, cutToCharacters(masked.replace(/\s+/g, " "), MAX_REASON));
}

/** Qdrant puts it in `status.error`, and embedding endpoints in `error.message` or `error`. */
function reasonIn(reply: unknown): string | undefined {
  if (typeof reply === "string") return reply;
  return isRecord(reply) ? reasonIn(reply.error ?? reply.message ?? reply.status) : undefined;
}
