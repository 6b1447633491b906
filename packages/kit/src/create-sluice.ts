import {
  createFailureHandler,
  type FailureHandler,
  type FailureOptions,
} from "@mcp-sluice/failure";
import { checkTimeout, logFailure } from "@mcp-sluice/failure/private";
import { ownerOf, READ_TOOL_NAME } from "@mcp-sluice/internal/mcp";
import { createMemoryStore, type DeferredFields, type OutputOptions } from "@mcp-sluice/output";
import type { CallOptions } from "@mcp-sluice/output/private";
import type { LimiterOptions } from "@mcp-sluice/reliability";
import type { SchemaStyle } from "@mcp-sluice/schemas";
import { action, type DefineAction } from "./action.js";
import { type CallEvent, observed } from "./call-event.js";
import { type Caller, limitersByOwner } from "./caller.js";
import { type DefineTool, defineTool } from "./define-tool.js";
import {
  addTool,
  type HostConfig,
  lowLevelOf,
  serverNameOf,
  type ToolHandle,
  type ToolHost,
} from "./host.js";
import { describeReadTool, describeTool } from "./listing.js";
import { hostOf, type LowLevelServer } from "./low-level.js";
import type { Middleware } from "./middleware.js";
import { createRunner } from "./run-call.js";
import { createReadRunner } from "./run-read.js";
import type { Runner, Runtime } from "./runner.js";
import type { Tool } from "./tool.js";
import { hideTools } from "./visibility.js";

export interface SluiceOptions<Context = unknown>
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
  /** Makes the value that `run` gets as `context`, once for each call. It may throw a `ToolError`. */
  context?: (request: Caller) => Context | PromiseLike<Context>;
  /** Runs round every call, inside its timeout. */
  use?: Middleware<NoInfer<Context>> | readonly Middleware<NoInfer<Context>>[];
  /** Whose results and whose limiter a call has. Default: `auth.extra.sub`, else a hash of the token. */
  owner?: (request: Caller) => string | undefined;
}

interface RegisterOptions {
  /** Whose server this is. Cut results can be read back only under the same owner. */
  owner?: string;
}

type Handles = Record<string, ToolHandle>;

export interface TypedSluice<Context = unknown> {
  /** The handler that every call goes through. */
  readonly failures: FailureHandler;
  defineTool: DefineTool<Context>;
  action: DefineAction<Context>;
  /** Adds the tools to a server, and `read_result` once. Returns each tool's handle by its name. */
  register: (
    server: ToolHost | { server: LowLevelServer } | LowLevelServer,
    tools: readonly Tool<Context>[],
    options?: RegisterOptions,
  ) => Handles;
}

/** A server has one `read_result`, so tools that are registered later must store where it reads. */
interface Registered extends Pick<CallOptions, "store" | "owner" | "lastCut"> {
  host: ToolHost;
  deferred: Map<string, DeferredFields>;
  ownerFor: (caller: Caller) => string | undefined;
}

const registered = new WeakMap<object, Registered>();

/**
 * Holds the limiter, the store and the failure handler, so that any number of servers can share
 * them.
 *
 * @example
 * ```ts
 * import { createSluice, defineTool } from "@mcp-sluice/kit";
 *
 * const now = defineTool({
 *   name: "now",
 *   description: "The server's time.",
 *   effect: "read",
 *   run: () => ({ time: new Date().toISOString() }),
 * });
 * createSluice({ timeoutMs: 10_000 }).register(server, [now]);
 * ```
 */
export function createSluice<Context = unknown>(
  options?: SluiceOptions<Context>,
): TypedSluice<Context>;
export function createSluice(options: SluiceOptions = {}): TypedSluice {
  const { timeoutMs, schemaStyle = "flat", context: makeContext, use = [] } = options;
  const { maxBytes, maxTokens, countTokens, ceilingBytes, structured } = options;
  checkTimeout(timeoutMs);
  const failures = createFailureHandler({ ...options, onError: options.onError ?? logFailure });
  const store = options.store ?? createMemoryStore();
  const shared = { maxBytes, maxTokens, countTokens, ceilingBytes, structured };
  const limiterFor = limitersByOwner(options);
  const readTool = describeReadTool(schemaStyle, shared);
  // A server that is made for each request should not pay for its listings each time.
  const listings = new WeakMap<Tool, HostConfig>();

  async function hiddenFrom(caller: Caller, tools: readonly Tool[]): Promise<Set<string>> {
    const hidden = new Set(tools.map(({ name }) => name));
    try {
      const context = await makeContext?.(caller);
      for (const { name, enabled } of tools) {
        if (await enabled?.({ ...caller, context })) hidden.delete(name);
      }
    } catch (thrown) {
      // The listing still goes out, without the tools on which nothing could be decided.
      await failures.handle(thrown, { tool: "tools/list", readOnly: true });
    }
    return hidden;
  }

  function register(
    ...[server, tools, { owner } = {}]: Parameters<TypedSluice["register"]>
  ): Handles {
    const earlier = registered.get(server);
    if (earlier && owner !== undefined && owner !== earlier.owner) {
      throw new TypeError("A server has one owner, which its first register call sets.");
    }
    const { host, ownerFor, ...readable } = earlier ?? {
      host: hostOf(server),
      store,
      owner,
      lastCut: {},
      deferred: new Map(),
      ownerFor:
        owner === undefined ? (options.owner ?? (({ auth }) => ownerOf(auth))) : () => undefined,
    };
    const output = { ...shared, ...readable, origin: { server: serverNameOf(server) } };
    const runtime: Runtime = {
      limiterFor,
      failures,
      timeoutMs,
      output,
      makeContext,
      middleware: [use].flat(),
    };
    const add = (name: string, listing: HostConfig, run: Runner): ToolHandle => {
      const watched = observed(run, { tool: name, owner: readable.owner }, options.onCall);
      return addTool(host, lowLevelOf(server), name, listing, (args, exchange) =>
        watched(args, exchange, ownerFor(exchange.caller)),
      );
    };

    const guarded = tools.filter(({ enabled }) => enabled);
    if (guarded.length > 0) hideTools(lowLevelOf(server), (caller) => hiddenFrom(caller, guarded));
    const handles = tools.map((tool) => {
      if (tool.deferred) readable.deferred.set(tool.name, tool.deferred);
      const listing = listings.get(tool) ?? describeTool(tool, schemaStyle, shared);
      listings.set(tool, listing);
      return [tool.name, add(tool.name, listing, createRunner(tool, runtime))] as const;
    });
    if (!earlier) {
      registered.set(server, { host, ownerFor, ...readable });
      add(READ_TOOL_NAME, readTool, createReadRunner(READ_TOOL_NAME, runtime));
    }
    return Object.fromEntries(handles);
  }

  return { failures, register, defineTool, action };
}
