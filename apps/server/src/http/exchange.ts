// One POST, answered by a server of its own. Nothing outlives it, so any replica can take the next.
import type { IncomingMessage, ServerResponse } from "node:http";
import { ToolError } from "@mcp-sluice/internal/errors";
import { fieldsOf } from "@mcp-sluice/internal/json";
import { isRequest, RPC_ERROR } from "@mcp-sluice/internal/mcp";
import type { Tool } from "@mcp-sluice/kit";
import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { JSONRPCRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { isOfNewerRevision, NEWER_REVISION, refusalOf } from "../layers/newer-revision.js";
import { readJsonBody } from "./body.js";
import { headerMismatch, oneRequestTransport, sendReply } from "./newer-exchange.js";
import { Refusal } from "./refusal.js";

interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  server: McpServer;
  tools: Tool[];
  /** Aborts when the server starts to shut down. */
  draining: AbortSignal;
}

export async function exchange({
  request,
  response,
  server,
  tools,
  draining,
}: Exchange): Promise<void> {
  const body = await readJsonBody(request);
  // Batches left the protocol in 2025-06-18, and one would count as a single request here.
  if (Array.isArray(body)) throw new Refusal(400, "Send one message in each request, not a batch.");
  const message = fieldsOf(body);
  const { id, method, params } = message;
  const { name, _meta } = fieldsOf(params);
  const isNewer =
    isOfNewerRevision(message) || request.headers["mcp-protocol-version"] === NEWER_REVISION;
  // A notification has nothing to act on, since no request outlives its connection.
  if (isNewer && !isRequest(message)) return void response.writeHead(202).end();
  const refusal = isNewer && (headerMismatch(request.headers, message) ?? refusalOf(message));
  if (refusal) return sendReply(response, refusal, 400);
  const transport = isNewer
    ? oneRequestTransport(message, response)
    : new StreamableHTTPServerTransport({
        sessionIdGenerator: undefined,
        // When a stream breaks, the SDK's client waits for its timeout. A plain reply fails at once.
        enableJsonResponse: fieldsOf(_meta).progressToken === undefined,
      });

  // A read that only waits would hold up a shutdown, and can as well wait on another replica.
  const onlyWaits =
    method === "tools/call" &&
    tools.some((tool) => tool.name === name && tool.waits && tool.effect === "read");
  const endWait = (): void => {
    if (!onlyWaits || (typeof id !== "string" && typeof id !== "number")) return;
    const error = new ToolError("BUSY", "The server is shutting down.", {
      suggestion: "Call again.",
      retryable: true,
    });
    const result = { ...(isNewer && { resultType: "complete" }), ...error.toResult() };
    // It fails only if the call has just been answered.
    transport.send({ jsonrpc: "2.0", id, result }).catch(() => {});
  };
  draining.addEventListener("abort", endWait);
  // Closing aborts a call whose client has gone.
  response.once("close", () => {
    draining.removeEventListener("abort", endWait);
    void server.close();
  });

  await server.connect(transport);
  if (transport instanceof StreamableHTTPServerTransport) {
    return transport.handleRequest(request, response, body);
  }
  const parsed = JSONRPCRequestSchema.safeParse(body);
  if (!parsed.success) {
    throw new Refusal(400, "The body is no JSON-RPC request.", { code: RPC_ERROR.invalidRequest });
  }
  transport.onmessage?.(parsed.data, { requestInfo: { headers: request.headers } });
}
