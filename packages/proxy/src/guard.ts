// The steps of a call that come before its output: repair, halted?, limit, timeout, classify.
import { isDeepStrictEqual } from "node:util";
import { createFailureHandler, ToolFailure } from "@mcp-sluice/failure";
import { checkTimeout, guardedCall } from "@mcp-sluice/failure/private";
import { errorMessage, ToolError } from "@mcp-sluice/internal/errors";
import { type Fields, fieldsOf, isRecord } from "@mcp-sluice/internal/json";
import {
  RPC_ERROR,
  type ToolCall,
  type ToolLayer,
  type ToolReply,
  toolsOf,
  type ToolStage,
} from "@mcp-sluice/internal/mcp";
import { maskSecrets, matchesAny } from "@mcp-sluice/internal/text";
import { createLimiter } from "@mcp-sluice/reliability";
import type { Clock } from "@mcp-sluice/reliability/private";
import { type JsonSchema, portableSchema, repairArguments } from "@mcp-sluice/schemas/json-schema";
import type { ProxyOptions } from "./options.js";
import { encode } from "./wire.js";

// Without a deadline, a server that hangs would never halt. It is long, since a false halt is costly.
const HALT_DEADLINE = { timeoutMs: 300_000, resetTimeoutOnProgress: true };

export function guardStage(
  options: ProxyOptions,
  serves: NonNullable<ToolLayer["serves"]>,
): ToolStage {
  const { concurrency, pass = [] } = options;
  const { timeoutMs = Infinity, resetTimeoutOnProgress } =
    options.onFailure === "halt" && options.timeoutMs === undefined ? HALT_DEADLINE : options;
  checkTimeout(timeoutMs);
  const isPassed = matchesAny(pass);
  const limiter = concurrency === undefined ? undefined : createLimiter(options);
  const guards = { failures: createFailureHandler(options), limiter, timeoutMs };

  return {
    list: (page) => ({
      ...page,
      tools: toolsOf(page).map((tool) => (isPassed(String(tool.name)) ? tool : portableTool(tool))),
    }),

    async call(given, next) {
      const { name, signal, remote } = given;
      const tool = given.knownTools().get(name);
      if (!serves(name, tool)) {
        return {
          kind: "error",
          error: { code: RPC_ERROR.invalidParams, message: `Unknown tool: ${name}` },
        };
      }
      if (isPassed(name)) return next(given);

      // Listing costs a round trip, so an expired listing is renewed only before it changes a call.
      const isValid = repaired(given.args, tool?.inputSchema) === given.args;
      const call = isValid
        ? given
        : {
            ...given,
            args: repaired(given.args, (await given.freshTools()).get(name)?.inputSchema),
          };
      const readOnly = tool?.readOnly ?? false;
      // A server does not answer a cancelled call. A write that holds a slot is therefore left to
      // finish after its timeout, or nobody could know when the slot is free.
      const outlivesTimeout = limiter !== undefined && !readOnly;
      let serversError: Extract<ToolReply, { kind: "error" }> | undefined;
      const work = async (timed: Pick<ToolCall, "signal">, clock?: Clock): Promise<ToolReply> => {
        const reply = await next({
          ...call,
          signal: outlivesTimeout ? signal : timed.signal,
          onProgress: resetTimeoutOnProgress && clock ? () => clock.reset() : undefined,
          onQuestion: (answered) => void clock?.pauseFor(answered),
        });
        if ("failure" in reply && reply.failure) throw reply.failure;
        if (reply.kind !== "error" || reply.error.code !== RPC_ERROR.internal) return reply;
        serversError = reply;
        throw new ToolFailure("crash", errorMessage(reply.error));
      };
      try {
        return await guardedCall(
          { tool: name, args: call.args, readOnly, remote, signal },
          { signal },
          work,
          guards,
        );
      } catch (error) {
        // The server's own error has been recorded, and passes as it came if there is nothing to add or hide.
        const isRestated = options.onFailure === "halt" || (options.hideInternalErrors ?? remote);
        if (serversError && !isRestated && !hasSecret(serversError.error)) return serversError;
        if (!(error instanceof ToolError)) throw error;
        return { kind: "result", result: error.toResult() };
      }
    },
  };
}

function hasSecret({ message, data }: Fields): boolean {
  const text = `${String(message)} ${encode({ data })}`;
  return maskSecrets(text) !== text;
}

/** A tool's entry in tools/list, with a schema that every client can read. */
function portableTool(tool: Fields): Fields {
  const { $schema: _dialect, ...schema }: JsonSchema = fieldsOf(tool.inputSchema);
  return { ...tool, inputSchema: orElse(schema, () => portableSchema(schema)) };
}

/** The arguments as the schema wants them. If they need no repair, the same object is returned. */
function repaired(args: unknown, schema: unknown): unknown {
  if (!isRecord(schema) || args === undefined) return args;
  const mended = orElse(args, () => repairArguments(args, schema));
  return isDeepStrictEqual(mended, args) ? args : mended;
}

/** Another server's schema may be anything at all. One that cannot be read changes nothing. */
function orElse(fallback: unknown, work: () => unknown): unknown {
  try {
    return work();
  } catch {
    return fallback;
  }
}
