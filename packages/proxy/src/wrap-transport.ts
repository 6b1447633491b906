import {
  interceptTools,
  READ_TOOL_NAME,
  type ToolLayer,
  type Transport,
} from "@mcp-sluice/internal/mcp";
import { matchesAny } from "@mcp-sluice/internal/text";
import { outputStage } from "@mcp-sluice/output/private";
import { guardStage } from "./guard.js";
import type { ProxyOptions } from "./options.js";

/**
 * `wrapServer` for when only the transport is at hand. It cannot see a handler throw, so the
 * message of such an error reaches the caller as the SDK sends it.
 *
 * @example
 * ```ts
 * import { wrapTransport } from "@mcp-sluice/proxy";
 * import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
 *
 * await server.connect(wrapTransport(new StdioServerTransport(), { timeoutMs: 30_000 }));
 * ```
 */
export function wrapTransport<T extends Transport>(transport: T, options: ProxyOptions = {}): T {
  refuseOptionsForThrows(options, "wrapTransport", "Use wrapServer(server, options).");
  return interceptTools(transport, proxyLayer(options));
}

/** Where a handler's throw looks like an ordinary error, these would promise what is not done. */
export function refuseOptionsForThrows(options: ProxyOptions, wrapper: string, fix: string): void {
  const asked = [
    options.onFailure === "halt" && 'onFailure "halt"',
    options.hideInternalErrors && "hideInternalErrors",
    options.mapError && "mapError",
  ].find(Boolean);
  if (asked) {
    throw new TypeError(
      `${wrapper} cannot see a handler throw, so it cannot honour ${asked}. ${fix}`,
    );
  }
}

export function proxyLayer(options: ProxyOptions): ToolLayer {
  const { listParams = ["jq_filter"], include = ["*"], exclude = [] } = options;
  const [isIncluded, isExcluded] = [matchesAny(include), matchesAny(exclude)];
  // A Sluice server's notices name its read_result, so no filter may hide that.
  const serves: ToolLayer["serves"] = (name, tool) =>
    (isIncluded(name) && !isExcluded(name)) || (name === READ_TOOL_NAME && tool?.bounded === true);
  // Output control stands nearer the client, so the guard's own errors obey the budget too.
  return { serves, stages: [outputStage({ ...options, listParams }), guardStage(options, serves)] };
}
