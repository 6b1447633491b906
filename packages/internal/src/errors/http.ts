// Reads what the common HTTP clients put on their errors.
import { isRecord } from "../json/fields.js";
import { ToolError } from "./tool-error.js";

const WAIT = "Wait, then call again.";
const WRONG_REQUEST = { code: "VALIDATION_ERROR", suggestion: "Check the arguments." };

/** The ordinary error for each status with which a service turns a request down. */
const REFUSALS: Record<number, { code: string; suggestion: string; retryable?: true }> = {
  400: WRONG_REQUEST,
  401: {
    code: "UNAUTHENTICATED",
    suggestion: "Tell the user that the credentials are missing or have expired.",
  },
  403: { code: "PERMISSION_DENIED", suggestion: "Tell the user that access was denied." },
  404: { code: "NOT_FOUND", suggestion: "Check the name or the id." },
  408: { code: "BUSY", suggestion: "Call again.", retryable: true },
  409: { code: "CONFLICT", suggestion: "Read the current state, then decide again." },
  410: { code: "NOT_FOUND", suggestion: "It has been removed." },
  413: WRONG_REQUEST,
  422: WRONG_REQUEST,
  429: { code: "BUSY", suggestion: `The service is limiting requests. ${WAIT}`, retryable: true },
  503: { code: "BUSY", suggestion: `The service is unavailable. ${WAIT}`, retryable: true },
};
const OTHER_REFUSAL = {
  code: "UPSTREAM_ERROR",
  suggestion: "The service turned the request down. Tell the user why.",
};

/**
 * The error for an HTTP reply, or for a thrown value that holds one, if it says that the request
 * did not run. A gateway also sends 503 when a request broke off midway, but then names no wait.
 */
export function refusalError(reply: unknown, message: string): ToolError | undefined {
  const status = httpStatus(reply) ?? 0;
  const wait = retryAfterMs(reply);
  const isRefused = (status >= 400 && status < 500) || (status === 503 && wait !== undefined);
  if (!isRefused) return undefined;
  const { code, ...advice } = REFUSALS[status] ?? OTHER_REFUSAL;
  const challenge = holders(reply)
    .map((holder) => headerIn(holder.headers, "www-authenticate"))
    .find(Boolean);
  const asks = challenge ? ` It asks for: ${challenge}` : "";
  return new ToolError(code, message + asks, { ...advice, retryAfterMs: wait, cause: reply });
}

export function httpStatus(error: unknown): number | undefined {
  return holders(error)
    .map((holder) => holder.status ?? holder.statusCode)
    .find((status) => typeof status === "number");
}

/** The wait that a server asked for: `retryAfterMs`, or a `Retry-After` in seconds or as a date. */
export function retryAfterMs(error: unknown): number | undefined {
  for (const holder of holders(error)) {
    if (typeof holder.retryAfterMs === "number") return holder.retryAfterMs;
    const header = headerIn(holder.headers, "retry-after")?.trim();
    if (!header) continue;
    const ms = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
    if (!Number.isNaN(ms)) return Math.max(0, ms);
  }
  return undefined;
}

/** The error, its response and its cause. */
export function holders(error: unknown): Record<string, unknown>[] {
  if (!isRecord(error)) return [];
  const { response, cause } = error;
  return [error, response, cause, isRecord(cause) && cause.response].filter(isRecord);
}

/** A header from a `Headers` or from a plain object. `wanted` is in lower case. */
export function headerIn(headers: unknown, wanted: string): string | undefined {
  if (!isRecord(headers)) return undefined;
  const value: unknown =
    typeof headers.get === "function"
      ? headers.get(wanted)
      : Object.entries(headers).find(([name]) => name.toLowerCase() === wanted)?.[1];
  return typeof value === "string" || typeof value === "number" ? String(value) : undefined;
}
