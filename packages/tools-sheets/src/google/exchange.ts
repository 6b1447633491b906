// One HTTP exchange, and what its failure says about sending it again.
import { errorCode, NEVER_CONNECTED } from "@mcp-sluice/internal/errors";
import { isRecord } from "@mcp-sluice/internal/json";
import { ToolError, ToolFailure } from "@mcp-sluice/kit";
import { getStreamAsBuffer, MaxBufferError } from "get-stream";
import { z } from "zod";
import type { GoogleRequest } from "./request.js";

const MAX_REPLY_BYTES = 256 * 2 ** 20;
const RATE_LIMITED = ["rateLimitExceeded", "userRateLimitExceeded", "RATE_LIMIT_EXCEEDED"];

const reasons = z.array(z.object({ reason: z.string().optional() })).default([]);
const errorBody = z.object({
  error: z.object({ message: z.string(), errors: reasons, details: reasons }),
});

export interface Answer {
  bytes: Buffer;
  contentType: string;
}

/** A status other than 2xx. `retry` reads `Retry-After` from its headers. */
export class HttpError extends Error {
  readonly status: number;
  readonly headers: Headers;
  /** Drive gives these under `errors`, and Sheets under `details`. */
  readonly reasons: string[];
  /** The body is an error of Google's APIs, and not a web page. */
  readonly isFromApi: boolean;

  constructor({ status, headers }: Response, bytes: Buffer) {
    const error = describedIn(bytes);
    super(error?.message ?? `HTTP status ${status}`);
    this.status = status;
    this.headers = headers;
    this.isFromApi = error !== undefined;
    this.reasons = [...(error?.errors ?? []), ...(error?.details ?? [])].flatMap(
      ({ reason }) => reason ?? [],
    );
  }
}

export async function exchange(
  url: URL,
  { method = "GET", body }: GoogleRequest,
  accessToken: string,
  signal: AbortSignal,
): Promise<Answer> {
  const response = await fetch(url, {
    method,
    headers: {
      authorization: `Bearer ${accessToken}`,
      ...(body && { "content-type": "application/json" }),
    },
    body: body && JSON.stringify(body),
    // Downloads are redirected. A redirected write would turn into a GET, and pass for done.
    redirect: method === "GET" ? "follow" : "manual",
    signal,
  });
  const bytes = await readBody(response);
  if (!response.ok) throw new HttpError(response, bytes);
  return { bytes, contentType: response.headers.get("content-type") ?? "" };
}

/** Google turned the request away for coming too fast. Other 403s never pass by waiting. */
export function isThrottled(error: unknown): boolean {
  if (!(error instanceof HttpError)) return false;
  const isRateLimit = error.reasons.some((reason) => RATE_LIMITED.includes(reason));
  return error.status === 429 || (error.status === 403 && isRateLimit);
}

export function neverConnected(error: unknown): boolean {
  return isRecord(error) && NEVER_CONNECTED.has(errorCode(error.cause));
}

/** Google may have acted on the request: a 5xx, a timeout or a dropped connection. */
export function leavesDoubt(error: unknown): boolean {
  if (error instanceof HttpError) return error.status >= 500 || error.status === 408;
  return !(error instanceof ToolError || error instanceof ToolFailure || neverConnected(error));
}

/** Google's own deadline passed. */
export function ranOutOfTime(error: unknown): boolean {
  return error instanceof HttpError && (error.status === 408 || error.status === 504);
}

async function readBody({ body }: Response): Promise<Buffer> {
  if (!body) return Buffer.alloc(0);
  return getStreamAsBuffer(body, { maxBuffer: MAX_REPLY_BYTES }).catch((error: unknown) => {
    if (!(error instanceof MaxBufferError)) throw error;
    throw new ToolError("LIMIT_EXCEEDED", "Google's reply is over the limit of 256 MiB.", {
      suggestion: "Ask for a smaller range.",
    });
  });
}

function describedIn(bytes: Buffer): z.output<typeof errorBody>["error"] | undefined {
  try {
    return errorBody.parse(JSON.parse(bytes.toString())).error;
  } catch {
    // A gateway answers in HTML, and then the status is all there is.
    return undefined;
  }
}
