import { type ErrorResult, errorCode, ToolError } from "@mcp-sluice/internal/errors";
import { isRecord } from "@mcp-sluice/internal/json";
import { RPC_ERROR, signalIn } from "@mcp-sluice/internal/mcp";
import type { Call, CallingClient, ClientOptions, FailureHandler } from "./handler-types.js";
import { failureKind } from "./kinds.js";
import { ToolFailure } from "./tool-failure.js";

type Run = FailureHandler["run"];

/** For each client, what its transport could not read during each call that is in flight. */
const unreadable = new WeakMap<CallingClient, Set<Error[]>>();

export function wrapHandler<Args extends unknown[], Result>(
  run: Run,
  handler: (...args: Args) => Result | PromiseLike<Result>,
  call: Call,
): (...args: Args) => Promise<Result | ErrorResult> {
  return async (...args) => {
    // A tool with no input schema gets the context alone.
    const details = { args: args.length > 1 ? args[0] : undefined, signal: signalIn(args.at(-1)) };
    try {
      return await run({ ...call, ...details }, async () => checkResult(await handler(...args)));
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      // The client must see this one as an error of the protocol, to open its URL.
      if (errorCode(error.cause) === RPC_ERROR.urlElicitationRequired) throw error.cause;
      return error.toResult();
    }
  };
}

export function wrapClient<Client extends CallingClient>(
  run: Run,
  client: Client,
  { step, isReadOnly, validate }: ClientOptions,
): Client["callTool"] {
  const inFlight = watchTransport(client);

  return (params, ...rest) => {
    const { name: tool, arguments: args } = params;
    const action =
      isRecord(args?.request) && typeof args.request.action === "string"
        ? args.request.action
        : undefined;
    const call = {
      tool,
      action,
      step,
      args,
      readOnly: isReadOnly?.(tool),
      signal: signalIn(rest.at(-1)),
    };

    return run(call, async () => {
      const garbled: Error[] = [];
      inFlight.add(garbled);
      try {
        const result = checkResult(await client.callTool(params, ...rest));
        if (!(isRecord(result) && result.isError)) validate?.(result, tool);
        return result;
      } catch (error) {
        // The SDK drops a reply that it cannot read, and the call then waits for its timeout.
        throw garbled[0] && failureKind(error) === "timeout" ? garbled[0] : error;
      } finally {
        inFlight.delete(garbled);
      }
    });
  };
}

function checkResult<Result>(result: Result): Result {
  const isResult =
    isRecord(result) &&
    (Array.isArray(result.content) || "structuredContent" in result || "resultType" in result);
  if (!isResult) {
    throw new ToolFailure("bad_response", "The reply is not a tool result: it has no content.");
  }
  return result;
}

function watchTransport(client: CallingClient): Set<Error[]> {
  const known = unreadable.get(client);
  if (known) return known;
  const inFlight = new Set<Error[]>();
  unreadable.set(client, inFlight);

  const earlier = client.onerror?.bind(client);
  client.onerror = (error) => {
    const kind = failureKind(error);
    if (kind === "malformed_json" || kind === "bad_response") {
      for (const garbled of inFlight) garbled[0] ??= error;
    }
    earlier?.(error);
  };
  return inFlight;
}
