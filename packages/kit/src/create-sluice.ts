import {
  createFailureHandler,
  type FailureHandler,
  type FailureOptions,
} from "@mcp-sluice/failure";
import { checkTimeout } from "@mcp-sluice/failure/private";
import {
  createMemoryStore,
  type DeferredFields,
  type OutputOptions,
  readResultTool,
} from "@mcp-sluice/output";
import { answerFromStore } from "@mcp-sluice/output/private";
import { createLimiter, type LimiterOptions } from "@mcp-sluice/reliability";
import type { SchemaStyle } from "@mcp-sluice/schemas";
import { type CallEvent, observed } from "./call-event.js";
import { addTool, type HostConfig, type ToolHost } from "./host.js";
import { describeReadTool, describeTool } from "./listing.js";
import { createRunner, type Runner } from "./run-call.js";
import type { Tool } from "./tool.js";

export interface SluiceOptions
  extends LimiterOptions,
    FailureOptions,
    Pick<
      OutputOptions,
      "maxBytes" | "maxTokens" | "countTokens" | "ceilingBytes" | "structured" | "store"
    > {
  /** How long a call may run. Default: 30 s. */
  timeoutMs?: number;
  /** How unions are listed. Default: `flat`, which every client can read. */
  schemaStyle?: SchemaStyle;
  /** Called after each call, for logs, traces and metrics. */
  onCall?: (event: CallEvent) => unknown;
}

export interface RegisterOptions {
  /** Whose server this is. Cut results can be read back only under the same owner. */
  owner?: string;
}

export interface Sluice {
  /** The handler that every call goes through. */
  readonly failures: FailureHandler;
  /** Adds the tools to a server, and `read_result` if the server does not have it yet. */
  register(server: ToolHost, tools: readonly Tool[], options?: RegisterOptions): void;
}

type Readable = Pick<OutputOptions, "store" | "owner"> & { deferred: Map<string, DeferredFields> };

// A server has one `read_result`, so tools registered later must store where it reads.
const storeOfServer = new WeakMap<ToolHost, Readable>();

/** Holds the limiter, the store and the failure handler, so that any number of servers can share them. */
export function createSluice(options: SluiceOptions = {}): Sluice {
  const {
    timeoutMs,
    schemaStyle = "flat",
    maxBytes,
    maxTokens,
    ceilingBytes,
    structured,
  } = options;
  checkTimeout(timeoutMs);
  const limiter = createLimiter(options);
  const failures = createFailureHandler(options);
  const shared = {
    maxBytes,
    maxTokens,
    countTokens: options.countTokens,
    ceilingBytes,
    structured,
    store: options.store ?? createMemoryStore(),
  };
  const readTool = describeReadTool(schemaStyle, shared);
  // A server that is made for each request should not pay for its listings each time.
  const listings = new WeakMap<Tool, HostConfig>();

  return {
    failures,
    register(server, tools, { owner } = {}) {
      const earlier = storeOfServer.get(server);
      if (earlier && owner !== undefined && owner !== earlier.owner) {
        throw new TypeError("A server has one owner, which its first register call sets.");
      }
      const readable: Readable = earlier ?? { store: shared.store, owner, deferred: new Map() };
      const output: OutputOptions = { ...shared, ...readable };
      const add = (tool: string, listing: HostConfig, run: Runner): void =>
        addTool(
          server,
          tool,
          listing,
          observed(run, { tool, owner: readable.owner }, options.onCall),
        );

      for (const tool of tools) {
        if (tool.deferred) readable.deferred.set(tool.name, tool.deferred);
        const listing = listings.get(tool) ?? describeTool(tool, schemaStyle, shared);
        listings.set(tool, listing);
        add(tool.name, listing, createRunner(tool, { limiter, failures, timeoutMs, output }));
      }

      if (earlier) return;
      storeOfServer.set(server, readable);
      add(readResultTool().name, readTool, async (args, { signal, clientName }) => ({
        answer: await answerFromStore(args, { ...output, signal, clientName }),
      }));
    },
  };
}
