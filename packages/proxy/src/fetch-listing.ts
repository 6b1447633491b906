import { errorMessage, ToolError } from "@mcp-sluice/internal/errors";
import { type Fields, fieldsOf } from "@mcp-sluice/internal/json";
import {
  CAPABILITIES_META,
  errorFor,
  isRequest,
  isResponse,
  listAllPages,
  RPC_ERROR,
} from "@mcp-sluice/internal/mcp";
import { maskSecrets } from "@mcp-sluice/internal/text";
import type { Upstream } from "./upstream/connection.js";
import { loadOpener } from "./upstream/open.js";

const CLIENT = { name: "sluice-lint", version: "1" };

// How a server that has left `initialize` behind is asked.
const NEWER_REVISION = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientInfo": CLIENT,
  [CAPABILITIES_META]: {},
};

export interface Listing {
  /** As the server sent them. The SDK's client would refuse the very lists that need linting. */
  tools: unknown[];
  /** What else it printed to stdout, masked. */
  strayLines: string[];
}

/** Every page of a server's tools/list. Rejects with `TOOL_FAILURE` if it cannot be had. */
export async function fetchListing(
  upstream: Upstream,
  { timeoutMs = 60_000 }: { timeoutMs?: number } = {},
): Promise<Listing> {
  const open = await loadOpener(upstream);
  const strayLines: string[] = [];
  let lastId = 0;
  let answer = (_reply: Fields): void => {};
  let giveUp = (_reason: string): void => {};
  const gone = new Promise<never>((_, reject) => {
    giveUp = (reason) => reject(new Error(reason));
  });

  const connection = open({
    onMessage(message) {
      if (isRequest(message)) {
        connection.send(errorFor(message.id, RPC_ERROR.methodNotFound, "Method not found"));
      } else if (isResponse(message) && String(message.id) === String(lastId)) answer(message);
    },
    onStray: (line) => strayLines.push(maskSecrets(line)),
    onLog: () => {},
    onLost: (reason) => giveUp(reason),
    onSessionEnded: () => giveUp("The server has ended the session"),
    onNotRun: () => {},
    whenRead: () => undefined,
  });
  const timer = setTimeout(
    () => giveUp(`The server did not answer within ${timeoutMs} ms`),
    timeoutMs,
  );
  const ask = (method: string, params: Fields): Promise<Fields> => {
    const reply = new Promise<Fields>((resolve) => {
      answer = resolve;
    });
    connection.send({ jsonrpc: "2.0", id: ++lastId, method, params });
    return Promise.race([reply, gone]);
  };

  try {
    const greeting = await ask("initialize", {
      protocolVersion: "2025-11-25",
      capabilities: {},
      clientInfo: CLIENT,
    });
    if (greeting.result) connection.send({ jsonrpc: "2.0", method: "notifications/initialized" });
    const revision = greeting.result ? {} : { _meta: NEWER_REVISION };
    const pages = await listAllPages(async (cursor) => {
      const { result, error } = await ask("tools/list", { ...revision, cursor });
      if (Array.isArray(fieldsOf(result).tools)) return fieldsOf(result);
      throw new Error(error ? errorMessage(greeting.error ?? error) : "Its reply has no tools");
    });
    return { tools: pages.flatMap((page) => page.tools), strayLines };
  } catch (error) {
    throw unlisted(errorMessage(error));
  } finally {
    clearTimeout(timer);
    await connection.close();
  }
}

function unlisted(reason: string): ToolError {
  return new ToolError("TOOL_FAILURE", `The tools could not be listed. ${maskSecrets(reason)}`, {
    suggestion: "Check that the server starts, and speaks MCP.",
  });
}
