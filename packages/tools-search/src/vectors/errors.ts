import { errorMessage } from "@mcp-sluice/internal/errors";
import { isRecord } from "@mcp-sluice/internal/json";

export class EmbeddingError extends Error {
  override name = "EmbeddingError";

  constructor(reason: string, options?: ErrorOptions) {
    super(`the embedding endpoint failed: ${reason}`, options);
  }
}

export function isTimeout(error: unknown): boolean {
  return isRecord(error) && (error.name === "TimeoutError" || isTimeout(error.cause));
}

/** `fetch` says only "fetch failed", and keeps the reason in its cause. */
export function reasonOf(error: unknown): string {
  const cause = isRecord(error) ? error.cause : undefined;
  if (!isRecord(cause)) return errorMessage(error);
  return errorMessage(cause) || String(cause.code);
}
