// The SDK, reached through its shape alone, so that 1.x and 2.x both fit.
import { type Fields, fieldsOf, isRecord } from "@mcp-sluice/internal/json";
import { forClient, toResult } from "@mcp-sluice/output/private";
import type { advertise } from "@mcp-sluice/schemas";
import { callIfThere, type Exchange, openExchange } from "./exchange.js";
import type { Attachment } from "./reply.js";
import type { Outcome } from "./runner.js";
import type { ToolSettings } from "./tool.js";

type Carrier = ReturnType<typeof advertise>;

type ToolResult = {
  content: ({ type: "text"; text: string } | Attachment)[];
  structuredContent?: Record<string, unknown>;
  isError?: boolean;
  _meta?: Fields;
};

export interface HostConfig {
  title?: string;
  icons?: ToolSettings["icons"];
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

/** Each tells the client that the list of tools has changed. */
export interface ToolHandle {
  enable(): void;
  disable(): void;
  remove(): void;
}

export function lowLevelOf(server: object): Fields {
  return fieldsOf(fieldsOf(server).server ?? server);
}

/** Neither SDK offers the name that a server was given, so it is read from where both keep it. */
export function serverNameOf(server: object): string | undefined {
  const { name } = fieldsOf(lowLevelOf(server)._serverInfo);
  return typeof name === "string" ? name : undefined;
}

export function addTool(
  host: ToolHost,
  server: Fields,
  name: string,
  config: HostConfig,
  run: (args: Fields, exchange: Exchange) => Promise<Outcome>,
): ToolHandle {
  const registered = host.registerTool(name, config, async (args, hostContext) => {
    const exchange = openExchange(hostContext, server);
    const outcome = await run(args, exchange).finally(exchange.close);
    if (!outcome.answer) return { content: [], ...outcome.question };
    const result: ToolResult = toResult(outcome.answer);
    // The data stays the first block, and the notice the last.
    result.content.splice(1, 0, ...(outcome.attachments ?? []));
    if (outcome.meta) result._meta = outcome.meta;
    return forClient(result, exchange.caller);
  });
  // SDK 1.x lists the protocol's default here, at nine tokens a tool.
  if (isRecord(registered) && fieldsOf(registered.execution).taskSupport === "forbidden") {
    registered.execution = undefined;
  }
  const relay = (method: string) => (): void => void callIfThere(fieldsOf(registered), method);
  return { enable: relay("enable"), disable: relay("disable"), remove: relay("remove") };
}
