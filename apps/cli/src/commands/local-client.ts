// A real client for `call` and `tools`, so that the CLI sees exactly what a model would.
import { PassThrough } from "node:stream";
import { createServer, openResultStore } from "@mcp-sluice/server";
import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import type { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { usageError } from "../terminal/exit.js";
import { printNotice } from "../terminal/print.js";
import { type ServerFlags, toServerOptions } from "../flags/server-options.js";

export interface Connected {
  client: Client;
  tools: Tool[];
}

interface Connection {
  transport: Transport;
  /** Rejects if the server could not be started, with the reason. */
  end?: () => Promise<unknown>;
}

// A failure and the notice of a halt are in the call's error, which is printed anyway.
const QUIET = { notify: () => {}, onError: () => {} };

/** A command's own words, and those after `--`, which commander does not tell apart. */
export function splitAtCommand({ args, parent }: Command): { words: string[]; command: string[] } {
  const all = parent?.args ?? [];
  if (!all.includes("--")) return { words: args, command: [] };
  const command = all.slice(all.indexOf("--") + 1);
  if (command.length === 0) {
    throw usageError("Nothing follows --.", "Put a server's command there.");
  }
  return { words: args.slice(0, -command.length), command };
}

/** Connects to the server of this command through the proxy, or with none to the bundled server. */
export async function withClient<Result>(
  flags: ServerFlags,
  command: string[],
  use: (connected: Connected) => Promise<Result>,
): Promise<Result> {
  const [sdk, { transport, end }] = await Promise.all([
    import("@modelcontextprotocol/sdk/client/index.js"),
    command.length > 0 ? throughProxy(command, flags) : inProcess(flags),
  ]);
  const client = new sdk.Client({ name: "sluice-cli", version: manifest.version });
  try {
    await client.connect(transport);
    const tools: Tool[] = [];
    const cursors = new Set<string | undefined>([undefined]);
    for (const cursor of cursors) {
      const page = await client.listTools({ cursor });
      tools.push(...page.tools);
      cursors.add(page.nextCursor || undefined);
    }
    return await use({ client, tools });
  } finally {
    await end?.();
  }
}

async function inProcess(flags: ServerFlags): Promise<Connection> {
  const [{ InMemoryTransport }, server] = await Promise.all([
    import("@modelcontextprotocol/sdk/inMemory.js"),
    createServer({ ...toServerOptions(flags), ...QUIET }),
  ]);
  const [transport, serverSide] = InMemoryTransport.createLinkedPair();
  await server.connect(serverSide);
  return { transport };
}

async function throughProxy(
  [command = "", ...args]: string[],
  { root, onFailure, timeoutMs, concurrency }: ServerFlags,
): Promise<Connection> {
  const [{ relay }, { StdioServerTransport }] = await Promise.all([
    import("@mcp-sluice/proxy"),
    import("@modelcontextprotocol/sdk/server/stdio.js"),
  ]);
  const [input, output] = [new PassThrough(), new PassThrough()];
  // Despite its name, this transport only speaks lines of JSON on two streams.
  const transport = new StdioServerTransport(output, input);
  const options = { root, onFailure, timeoutMs, concurrency, ...QUIET, log: printNotice };
  const running = relay({ command, args }, { ...options, input, output, store: openResultStore() });
  running.catch(() => transport.close());
  const end = (): Promise<unknown> => {
    input.end();
    return running;
  };
  return { transport, end };
}

export function findTool(tools: Tool[], name: string, command: string[]): Tool {
  const tool = tools.find((candidate) => candidate.name === name);
  if (tool) return tool;
  const names = tools.map((candidate) => candidate.name).join(", ");
  const others = command.length > 0 ? "" : " Other toolsets need --tools, as in --tools sheets.";
  throw usageError(`There is no tool "${name}".`, `The tools are: ${names}.${others}`);
}
