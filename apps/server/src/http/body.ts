import { RPC_ERROR } from "@mcp-sluice/internal/mcp";
import type { IncomingMessage } from "node:http";
import { getStreamAsBuffer, MaxBufferError } from "get-stream";
import { Refusal } from "./refusal.js";

const MAX_BODY_BYTES = 16 * 1024 * 1024;
const STALL_MS = 10_000;

export async function readJsonBody(request: IncomingMessage): Promise<unknown> {
  if (Number(request.headers["content-length"]) > MAX_BODY_BYTES) throw tooLarge();
  // With no listener for it, the timeout closes the connection, which frees its place.
  request.setTimeout(STALL_MS);
  try {
    // The connection must outlive a refusal, or the client would never read it.
    const chunks = request.iterator({ destroyOnReturn: false });
    const bytes = await getStreamAsBuffer(chunks, { maxBuffer: MAX_BODY_BYTES });
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    if (error instanceof MaxBufferError) throw tooLarge();
    throw new Refusal(400, "The body is not valid JSON.", { code: RPC_ERROR.parse });
  } finally {
    request.setTimeout(0).resume();
  }
}

function tooLarge(): Refusal {
  return new Refusal(413, "The body is larger than the limit of 16 MiB. Send less at once.");
}
