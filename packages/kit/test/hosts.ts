// The kit on each kind of server, with a client in the same process.
import { Client as Client2 } from "@modelcontextprotocol/client";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { McpServer as McpServer2, Server as Server2 } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { onTestFinished } from "vitest";
import { scratchFolder } from "../../../test/helpers.js";
import { createSluice, defineTool } from "../src/index.js";

const INFO = { name: "test", version: "0" };
const SERVERS = {
  "McpServer 1.x": McpServer,
  "Server 1.x": Server,
  "McpServer 2.x": McpServer2,
  "Server 2.x": Server2,
  "2026-07-28": McpServer2,
};
export const HOSTS = Object.keys(SERVERS);

export const tool = (name, run, more = {}) =>
  defineTool({ name, description: name, effect: "read", run, ...more });

/** `answer` stands for the person. Without it, the client takes no questions. */
export async function serve(tools, { host = HOSTS[0], answer, serverOptions, ...options } = {}) {
  const sluice = createSluice({ root: scratchFolder(), onError: () => {}, ...options });
  let handles;
  const make = () => {
    const server = new SERVERS[host](INFO, { capabilities: { logging: {} }, ...serverOptions });
    handles = sluice.register(server, tools);
    return server;
  };
  const [near, transport] = InMemoryTransport.createLinkedPair();
  const isNewer = host === "2026-07-28";
  if (isNewer) serveStdio(make, { transport });
  else await make().connect(transport);

  const client = new Client2(INFO, {
    capabilities: answer ? { elicitation: { form: {}, url: {} } } : {},
    versionNegotiation: { mode: isNewer ? { pin: host } : "legacy" },
  });
  if (answer) client.setRequestHandler("elicitation/create", ({ params }) => answer(params));
  await client.connect(near);
  onTestFinished(() => client.close());
  const list = async () => (await client.listTools()).tools;
  const listed = await list();
  const call = (name, args = {}, more?) => client.callTool({ name, arguments: args }, more);
  return { client, call, list, listed, handles, sluice };
}
