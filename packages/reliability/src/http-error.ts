// Reads what the common HTTP clients put on their errors.
import { isRecord } from "@mcp-sluice/internal/json";

export function httpStatus(error: unknown): number | undefined {
  return holders(error)
    .map((holder) => holder.status ?? holder.statusCode)
    .find((status) => typeof status === "number");
}

/** The wait that a server asked for: `retryAfterMs`, or a `Retry-After` in seconds or as a date. */
export function retryAfterMs(error: unknown): number | undefined {
  for (const holder of holders(error)) {
    if (typeof holder.retryAfterMs === "number") return holder.retryAfterMs;
    const header = retryAfterHeader(holder.headers)?.trim();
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

function retryAfterHeader(headers: unknown): string | undefined {
  if (!isRecord(headers)) return undefined;
  const value: unknown =
    typeof headers.get === "function"
      ? headers.get("retry-after")
      : Object.entries(headers).find(([name]) => name.toLowerCase() === "retry-after")?.[1];
  return typeof value === "string" || typeof value === "number" ? String(value) : undefined;
}
