// Gives the SDK's low-level `Server` the `registerTool` of an `McpServer`.
import { type Fields, fieldsOf } from "@mcp-sluice/internal/json";
import { RPC_ERROR } from "@mcp-sluice/internal/mcp";
import { z } from "zod";
import { callIfThere } from "./exchange.js";
import type { HostConfig, ToolHandle, ToolHost } from "./host.js";

/** A `Server` of SDK 1.x or 2.x that has no handlers for tools yet. */
export interface LowLevelServer {
  registerCapabilities(capabilities: { tools: { listChanged: boolean } }): void;
  assertCanSetRequestHandler(method: "tools/list"): void;
  sendToolListChanged(): Promise<void>;
}

interface Entry {
  config: HostConfig;
  handler: Parameters<ToolHost["registerTool"]>[2];
  isEnabled: boolean;
}

/** Beside zod 3, the types of an `McpServer` do not admit our schemas, so it is known by its `server`. */
export function hostOf(given: ToolHost | { server: LowLevelServer } | LowLevelServer): ToolHost {
  if (isToolHost(given)) return given;
  return hostOn("server" in given ? given.server : given);
}

function isToolHost(given: object): given is ToolHost {
  return "registerTool" in given;
}

function hostOn(server: LowLevelServer): ToolHost {
  server.assertCanSetRequestHandler("tools/list");
  server.registerCapabilities({ tools: { listChanged: true } });
  const entries = new Map<unknown, Entry>();
  // It fails only while there is no client to tell.
  const announce = (): void => void server.sendToolListChanged().catch(() => {});

  setHandler(server, "tools/list", () => ({
    tools: [...entries].flatMap(([name, { config, isEnabled }]) =>
      isEnabled ? listed(name, config) : [],
    ),
  }));
  setHandler(server, "tools/call", (request, context) => {
    const { name, arguments: args } = fieldsOf(request.params);
    const entry = entries.get(name);
    if (entry?.isEnabled) return entry.handler(fieldsOf(args), context);
    throw Object.assign(new Error(`Tool ${String(name)} not found`), {
      code: RPC_ERROR.invalidParams,
    });
  });

  return {
    registerTool(name, config, handler): ToolHandle {
      if (entries.has(name)) throw new Error(`Tool ${name} is already registered`);
      const entry = { config, handler, isEnabled: true };
      const switchTo = (isEnabled: boolean): void => {
        entry.isEnabled = isEnabled;
        announce();
      };
      entries.set(name, entry);
      announce();
      return {
        enable: () => switchTo(true),
        disable: () => switchTo(false),
        remove() {
          entries.delete(name);
          announce();
        },
      };
    },
  };
}

function listed(name: unknown, { inputSchema, outputSchema, ...config }: HostConfig): Fields {
  const schemaOf = (carrier: z.ZodType): unknown => carrier._zod.toJSONSchema?.();
  return {
    name,
    ...config,
    inputSchema: schemaOf(inputSchema),
    outputSchema: outputSchema && schemaOf(outputSchema),
  };
}

/** SDK 2.x takes a method's name, and 1.x refuses that and takes a schema of the request. */
function setHandler(
  server: LowLevelServer,
  method: string,
  handler: (request: Fields, context: unknown) => unknown,
): void {
  try {
    callIfThere(fieldsOf(server), "setRequestHandler", method, handler);
  } catch {
    callIfThere(
      fieldsOf(server),
      "setRequestHandler",
      z.looseObject({ method: z.literal(method) }),
      handler,
    );
  }
}
