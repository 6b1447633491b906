import { createServer } from "@mcp-sluice/server";
import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import manifest from "../../package.json" with { type: "json" };
import { usageError } from "../terminal/exit.js";
import { type ServerFlags, toServerOptions } from "../flags/server-options.js";

/** A real client on the bundled server, so that the CLI sees exactly what a model would. */
export async function connectLocally(
  flags: ServerFlags,
): Promise<{ client: Client; tools: Tool[] }> {
  const [sdk, { InMemoryTransport }, server] = await Promise.all([
    import("@modelcontextprotocol/sdk/client/index.js"),
    import("@modelcontextprotocol/sdk/inMemory.js"),
    // A failure and the notice of a halt are in the call's error, which is printed anyway.
    createServer({ ...toServerOptions(flags), notify: () => {}, onError: () => {} }),
  ]);
  const [clientSide, serverSide] = InMemoryTransport.createLinkedPair();
  const client = new sdk.Client({ name: "sluice-cli", version: manifest.version });
  await server.connect(serverSide);
  await client.connect(clientSide);
  return { client, tools: (await client.listTools()).tools };
}

export function findTool(tools: Tool[], name: string): Tool {
  const tool = tools.find((candidate) => candidate.name === name);
  if (tool) return tool;
  const names = tools.map((candidate) => candidate.name).join(", ");
  throw usageError(
    `There is no tool "${name}".`,
    `The tools are: ${names}. Other toolsets need --tools, as in --tools sheets.`,
  );
}
