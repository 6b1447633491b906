import { ToolError } from "@mcp-sluice/internal/errors";
import type { Connection, ConnectionEvents, Upstream } from "./connection.js";

export type Opener = (events: ConnectionEvents) => Connection;

/** Loads only the kind of connection that the upstream needs. */
export async function loadOpener(upstream: Upstream): Promise<Opener> {
  if ("command" in upstream) {
    const { openStdio } = await import("./stdio.js");
    return (events) => openStdio(upstream, events);
  }
  if (!URL.canParse(upstream.url) || !/^https?:/i.test(upstream.url)) {
    throw new ToolError(
      "VALIDATION_ERROR",
      "The upstream's address must be an http or https URL.",
      {
        suggestion: "Give it in full, such as http://127.0.0.1:3000/mcp.",
      },
    );
  }
  const { openHttp } = await import("./http.js");
  return (events) => openHttp(upstream, events);
}
