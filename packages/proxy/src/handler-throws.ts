// An `McpServer` turns whatever a handler throws into an error result, which on the transport looks
// like an ordinary error. So the throw is caught on its way, and travels with that result.
import { errorMessage } from "@mcp-sluice/internal/errors";
import { type Fields, fieldsOf } from "@mcp-sluice/internal/json";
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
  const execute = server.executeToolHandler;
  if (typeof execute !== "function") return;
  const thrownIn = new Map<unknown, Error>();

  server.executeToolHandler = async (
    tool: unknown,
    args: unknown,
    context: unknown,
  ): Promise<unknown> => {
    try {
      return await execute.call(server, tool, args, context);
    } catch (thrown) {
      const { mcpReq, requestId = fieldsOf(mcpReq).id } = fieldsOf(context);
      const error =
        thrown instanceof Error ? thrown : new Error(errorMessage(thrown), { cause: thrown });
      // A cancelled call gets no reply that could carry it.
      if (!signalIn(context)?.aborted) thrownIn.set(requestId, error);
      throw thrown;
    }
  };

  interceptConnections(fieldsOf(server.server), (link) => ({
    fromServer(given, sendOptions) {
      const message = fieldsOf(given);
      const failure = isResponse(message) ? thrownIn.get(message.id) : undefined;
      if (failure) thrownIn.delete(message.id);
      // What the SDK sends as an error of the protocol, such as a URL to open, is meant as one.
      const isResult = failure && message.result !== undefined;
      return link.toClient(isResult ? withRelayFacts(message, { failure }) : given, sendOptions);
    },
  }));
}
