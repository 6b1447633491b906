// What peer review needs of a connection, beyond its tools.
import { errorMessage, ToolError } from "@mcp-sluice/internal/errors";
import type { Role } from "@mcp-sluice/tools-review";
import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { beforeCalls } from "../layers/before-calls.js";
import { sharedStorage } from "../state.js";

type OnCall = (role: Role | undefined) => ToolError | undefined;

/** Answers a call to the other role's tools, which the SDK would only report as unknown. */
export async function denyOtherRole(server: McpServer, own: Role | undefined): Promise<void> {
  if (!own) return;
  await beforeReviewCalls(server, (role) => {
    if (!role || role === own) return undefined;
    const message = `This is a ${role}'s tool, and the server has the role ${own}.`;
    return new ToolError("PERMISSION_DENIED", message, { suggestion: `Leave it to a ${role}.` });
  });
}

/**
 * Sends the client a log message for each submission. A server with both roles starts only at its
 * first review call, so that those who never review pay nothing.
 */
export async function announceSubmissions(server: McpServer, own: Role | undefined): Promise<void> {
  if (own === "worker") return;
  server.server.registerCapabilities({ logging: {} });
  const closed = new AbortController();
  let watching: Promise<unknown> | undefined;
  const watch = async (): Promise<void> => {
    const options = { since: new Date(), signal: closed.signal };
    const { submissions } = await import("@mcp-sluice/tools-review/private");
    for await (const data of submissions(sharedStorage(), options)) {
      if (!server.isConnected()) return;
      await server.sendLoggingMessage({ level: "notice", logger: "review", data });
    }
  };
  const start = (): undefined => {
    watching ??= watch().catch((error: unknown) =>
      process.stderr.write(`sluice: submissions are no longer announced: ${errorMessage(error)}\n`),
    );
  };
  server.server.onclose = () => closed.abort();
  if (own === "reviewer") server.server.oninitialized = start;
  else await beforeReviewCalls(server, start);
}

/** `onCall` gets the role of each review tool that is called, and may refuse the call. */
async function beforeReviewCalls(server: McpServer, onCall: OnCall): Promise<void> {
  const { CATALOG } = await import("@mcp-sluice/tools-review/private");
  beforeCalls(server, (called) => {
    const tool = CATALOG.find(({ name }) => name === called);
    return tool && onCall(tool.role);
  });
}
