import type { Readable, Writable } from "node:stream";
import { errorMessage, ToolError } from "@mcp-sluice/internal/errors";
import { fieldsOf } from "@mcp-sluice/internal/json";
import { interceptTools, isResponse } from "@mcp-sluice/internal/mcp";
import { openClientSide } from "./client-side.js";
import type { ProxyOptions } from "./options.js";
import { meter, type Usage } from "./savings.js";
import type { Upstream } from "./upstream/connection.js";
import { withoutUnroutableTools } from "./upstream/http-headers.js";
import { loadOpener } from "./upstream/open.js";
import { supervise } from "./upstream/supervisor.js";
import { proxyLayer } from "./wrap-transport.js";

// A client that hangs up wants no more answers. Requests that were piped in still want theirs.
const DRAIN_AFTER_HANG_UP_MS = 700;
const DRAIN_AFTER_PIPE_MS = 60_000;

export interface RelayOptions extends ProxyOptions {
  /** The client's messages. Default: stdin. */
  input?: Readable;
  /** Default: stdout. */
  output?: Writable;
  /** Gets the server's stderr, masked, and the relay's own remarks. Default: stderr. */
  log?: (line: string) => void;
  /** Ends the relay at once. */
  signal?: AbortSignal;
  /** Hears the size of each answer and each listing. */
  onUsage?: (usage: Usage) => void;
}

export interface RelaySummary {
  calls: number;
  /** By estimate, of what the client would have shown, and after what was read back. */
  tokensSaved: number;
}

/**
 * Stands between a client on stdio and any server, until the client goes away. Then it ends the
 * server's whole process tree. Rejects with `TOOL_FAILURE` if the server cannot be started.
 *
 * @example
 * ```ts
 * import { relay } from "@mcp-sluice/proxy";
 *
 * await relay({ command: "node", args: ["server.js"] }, { exclude: ["delete_*"] });
 * ```
 */
export async function relay(upstream: Upstream, options: RelayOptions = {}): Promise<RelaySummary> {
  const {
    input = process.stdin,
    output = process.stdout,
    log = logToStderr,
    signal,
    onUsage,
    ...proxy
  } = options;
  signal?.throwIfAborted();
  const open = await loadOpener(upstream);
  const client = openClientSide(input, output);
  const { listeners, summary } = meter(proxy, onUsage);
  const wrapped = interceptTools(client, { ...proxyLayer(proxy), ...listeners });
  const complain = (error: unknown): void => log(`sluice: ${errorMessage(error)}`);

  let fatal: string | undefined;
  let hasAnswered = false;
  let deadline: NodeJS.Timeout | undefined;
  let finish = (): void => {};
  const finished = new Promise<void>((resolve) => {
    finish = resolve;
  });
  const drain = (ms: number): void => {
    clearTimeout(deadline);
    deadline = setTimeout(finish, client.unanswered() > 0 ? ms : 0);
  };

  const server = supervise(open, {
    log,
    whenRead: client.whenRead,
    onMessage(message, request) {
      const isRouted = request && "url" in upstream;
      wrapped
        .send(isRouted ? withoutUnroutableTools(message, request, log) : message)
        .catch(complain);
    },
    onFatal(reason) {
      fatal = reason;
      drain(DRAIN_AFTER_HANG_UP_MS);
    },
  });
  wrapped.onmessage = (message) => server.send(fieldsOf(message));
  wrapped.onerror = complain;
  wrapped.onclose = () => input.pause();
  client.onsent = (message) => {
    hasAnswered ||= isResponse(message);
    if (deadline && client.unanswered() === 0) finish();
  };

  await wrapped.start();
  input.on("end", () => drain(hasAnswered || fatal ? DRAIN_AFTER_HANG_UP_MS : DRAIN_AFTER_PIPE_MS));
  input.on("error", finish);
  output.on("error", finish);
  signal?.addEventListener("abort", finish);

  await finished;
  clearTimeout(deadline);
  signal?.removeEventListener("abort", finish);
  if (client.unanswered() > 0) {
    log(`sluice: requests left without an answer: ${client.unanswered()}.`);
  }
  client.onclose?.();
  await server.close();
  if (fatal !== undefined) {
    throw new ToolError("TOOL_FAILURE", fatal, {
      suggestion: "Check that the server works without the proxy.",
    });
  }
  return summary();
}

function logToStderr(line: string): void {
  process.stderr.write(`${line}\n`);
}
