// The SDK, reached through its shape alone, so that 1.x and 2.x both fit.
import { fieldsOf, isRecord } from "@mcp-sluice/internal/json";
import { clientNameIn } from "@mcp-sluice/internal/mcp";
import { forClient, toResult } from "@mcp-sluice/output/private";
import type { advertise } from "@mcp-sluice/schemas";
import type { Attachment } from "./reply.js";
import type { Runner } from "./run-call.js";
import type { ToolContext } from "./tool.js";

type Carrier = ReturnType<typeof advertise>;

type ToolResult = {
  content: ({ type: "text"; text: string } | Attachment)[];
  structuredContent?: Record<string, unknown>;
  isError?: boolean;
};

export interface HostConfig {
  title?: string;
  description: string;
  inputSchema: Carrier;
  outputSchema?: Carrier;
  annotations: { readOnlyHint: boolean; destructiveHint?: boolean };
  _meta: Record<string, unknown>;
}

/** An `McpServer` of `@modelcontextprotocol/sdk` 1.x or `@modelcontextprotocol/server` 2.x. */
export interface ToolHost {
  registerTool(
    name: string,
    config: HostConfig,
    handler: (args: Record<string, unknown>, context: unknown) => Promise<ToolResult>,
  ): unknown;
}

export function addTool(server: ToolHost, name: string, config: HostConfig, run: Runner): void {
  const registered = server.registerTool(name, config, async (args, hostContext) => {
    const { context, close } = openContext(hostContext, server);
    const { answer, attachments = [] } = await run(args, context).finally(close);
    const result: ToolResult = toResult(answer);
    // The data stays the first block, and the notice the last.
    result.content.splice(1, 0, ...attachments);
    return forClient(result, context);
  });
  // SDK 1.x lists the protocol's default here, at nine tokens a tool.
  if (isRecord(registered) && fieldsOf(registered.execution).taskSupport === "forbidden") {
    registered.execution = undefined;
  }
}

/** A handler's context from the SDK's. After `close`, progress is dropped, as the protocol asks. */
function openContext(
  hostContext: unknown,
  server: ToolHost,
): { context: ToolContext; close: () => void } {
  const outer = isRecord(hostContext) ? hostContext : {};
  const request = isRecord(outer.mcpReq) ? outer.mcpReq : outer;
  const signal =
    request.signal instanceof AbortSignal ? request.signal : new AbortController().signal;
  const meta = isRecord(request._meta) ? request._meta : {};
  const notify = request.notify ?? request.sendNotification;
  let reported = -Infinity;

  const progress: ToolContext["progress"] = (done, total, message) => {
    const { progressToken } = meta;
    if (progressToken === undefined || typeof notify !== "function" || !(done > reported)) return;
    reported = done;
    const params = { progressToken, progress: done, total, message };
    // Progress that cannot be delivered is no reason to fail the work.
    Promise.resolve(notify({ method: "notifications/progress", params })).catch(() => {});
  };
  const close = (): void => {
    reported = Infinity;
  };
  // SDK 2.x moves the protocol's own keys from `_meta` to `envelope`.
  const clientName = clientNameIn(fieldsOf(request.envelope ?? meta), clientInfoOf(server));
  return {
    context: { signal, progress, needsAllRows: false, clientName, meta, host: hostContext },
    close,
  };
}

function clientInfoOf(host: ToolHost): unknown {
  const server = fieldsOf(fieldsOf(host).server);
  return typeof server.getClientVersion === "function" ? server.getClientVersion() : undefined;
}
