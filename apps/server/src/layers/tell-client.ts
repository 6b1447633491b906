import type { Link } from "@mcp-sluice/internal/mcp";

/** Sends a layer's own message, which nobody waits for. */
export function tellClient(link: Link, message: unknown): void {
  link.toClient(message).catch((error: Error) => link.onError(error));
}
