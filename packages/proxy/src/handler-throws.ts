// An `McpServer` turns whatever a handler throws into an error result, which on the transport looks
// like an ordinary error. So the throw is caught on its way, and travels with that result.
import { ToolFailure } from "@mcp-sluice/failure";
import { errorMessage } from "@mcp-sluice/internal/errors";
import { type Fields, fieldsOf, isRecord } from "@mcp-sluice/internal/json";
import {
  interceptConnections,
  isResponse,
  signalIn,
  withRelayFacts,
} from "@mcp-sluice/internal/mcp";

/** Neither SDK has a hook round its handlers, but both run each through this method. */
export function canWatchHandlers(server: Fields): boolean {
  return typeof server.executeToolHandler === "function";
}

export function watchHandlers(server: Fields): void {
  const { executeToolHandler: execute, validateToolOutput: validate } = server;
  if (typeof execute !== "function") return;
  // By request: what its handler threw, or that it gave a final result.
  const endings = new Map<unknown, Error | "returned">();

  // The SDK checks a result against its outputSchema where the request is no longer known. That
  // check is moved here, so that its refusal can be told from one of the caller's arguments.
  server.validateToolOutput = (): void => {};
  async function checkResult(tool: unknown, result: unknown): Promise<void> {
    if (!isRecord(result)) throw new ToolFailure("bad_response", "The handler gave no result.");
    if (typeof validate !== "function" || !fieldsOf(tool).outputSchema) return;
    const tools = Object.entries(fieldsOf(server._registeredTools));
    try {
      await validate.call(server, tool, result, tools.find(([, each]) => each === tool)?.[0]);
    } catch (refusal) {
      throw new ToolFailure("bad_response", errorMessage(refusal));
    }
  }

  server.executeToolHandler = async (
    tool: unknown,
    args: unknown,
    context: unknown,
  ): Promise<unknown> => {
    const { mcpReq, requestId = fieldsOf(mcpReq).id } = fieldsOf(context);
    const note = (ending: Error | "returned"): void => {
      // A cancelled call gets no reply that could carry it.
      if (!signalIn(context)?.aborted) endings.set(requestId, ending);
    };
    try {
      const result: unknown = await execute.call(server, tool, args, context);
      await checkResult(tool, result);
      if (fieldsOf(result).resultType !== "input_required") note("returned");
      return result;
    } catch (thrown) {
      note(thrown instanceof Error ? thrown : new Error(errorMessage(thrown), { cause: thrown }));
      throw thrown;
    }
  };

  interceptConnections(fieldsOf(server.server), (link) => ({
    fromServer(given, sendOptions) {
      const message = fieldsOf(given);
      if (!isResponse(message)) return link.toClient(given, sendOptions);
      const failure = failureIn(message, endings.get(message.id));
      endings.delete(message.id);
      return link.toClient(failure ? withRelayFacts(message, { failure }) : given, sendOptions);
    },
  }));
}

function failureIn({ error }: Fields, ending: Error | "returned" | undefined): Error | undefined {
  // A throw that the SDK sends as an error of the protocol, such as a URL to open, is meant as one.
  if (ending !== "returned") return error === undefined ? ending : undefined;
  // The handler ran to its end, so what the SDK refuses is its result.
  return error === undefined ? undefined : new ToolFailure("bad_response", errorMessage(error));
}
