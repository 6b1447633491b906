// One scripted server behind each of the four ways to use Sluice, with a client that sends raw JSON-RPC.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createSluice, defineTool, ToolError } from "../packages/kit/src/index.js";
import { withOutputControl } from "../packages/output/src/index.js";
import { wrapServer } from "../packages/proxy/src/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { onTestFinished, vi } from "vitest";
import { CLI } from "./cli.js";
import { scratchFolder, texts } from "./helpers.js";
import { respond } from "./scripted-server.mjs";

const SCRIPTED_SERVER = fileURLToPath(new URL("scripted-server.mjs", import.meta.url));

const wrapped = (wrap) => async (script, options) => {
  const [clientSide, serverSide] = InMemoryTransport.createLinkedPair();
  const server = wrap(serverSide, options);
  // A late reply may find the client gone, which a real server survives too.
  const send = (reply) => server.send(reply).catch(() => {});
  server.onmessage = (message) => respond(script, message, send);
  await server.start();
  return clientSide;
};

/** A kit tool returns data and throws errors, so it does what comes closest to the script's reply. */
function kitTool([name, { listing, reply }]) {
  const effect = listing?.annotations?.readOnlyHint ? "read" : "write";
  const run = () => {
    if (!reply) return new Promise(() => {});
    if (reply.error) throw new Error(reply.error.message);
    if (reply.result.isError) throw new ToolError("REFUSED", texts(reply.result).join("\n"));
    return texts(reply.result).join("\n");
  };
  return defineTool({ name, description: name, effect, run });
}

const TRANSPORTS = {
  async kit(script, options) {
    const [clientSide, serverSide] = InMemoryTransport.createLinkedPair();
    const server = new McpServer({ name: "kit", version: "0" });
    createSluice(options).register(server, Object.entries(script.tools).map(kitTool));
    await server.connect(serverSide);
    return clientSide;
  },
  withOutputControl: wrapped(withOutputControl),
  // The script answers as a low-level server does, with an internal error for a crash.
  wrapServer: wrapped((transport, options) =>
    wrapServer({ setRequestHandler() {}, connect: (given) => given }, options).connect(transport),
  ),
  async "sluice proxy"(script, { notify: _notify, ...options }) {
    const file = join(scratchFolder(), "script.json");
    writeFileSync(file, JSON.stringify(script));
    const flags = Object.entries(options).flatMap(([name, value]) => [
      `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`,
      String(value),
    ]);
    const args = [CLI, "proxy", ...flags, "--", process.execPath, SCRIPTED_SERVER, file];
    const env = { ...process.env };
    return new StdioClientTransport({ command: process.execPath, args, env, stderr: "ignore" });
  },
};

export const HOSTS = Object.keys(TRANSPORTS);

export async function openHost(host, script, { capabilities = {}, ...options } = {}) {
  const root = scratchFolder();
  const transport = await TRANSPORTS[host](script, { root, notify: () => {}, ...options });
  const received = [];
  transport.onmessage = (message) => received.push(message);
  await transport.start();
  onTestFinished(() => transport.close());

  const waitFor = (matches) =>
    vi.waitFor(() => received.find(matches) ?? Promise.reject(new Error("No such message came.")), {
      timeout: 30_000,
      interval: 2,
    });
  const send = (fields) => transport.send({ jsonrpc: "2.0", ...fields });
  let lastId = 0;
  async function ask(method, params = {}) {
    const id = ++lastId;
    await send({ id, method, params });
    return waitFor((message) => message.id === id);
  }
  const call = async (name, args = {}, more = {}) =>
    (await ask("tools/call", { name, arguments: args, ...more })).result;

  const clientInfo = { name: "test", version: "0" };
  await ask("initialize", { protocolVersion: "2025-11-25", capabilities, clientInfo });
  return { root, received, waitFor, send, ask, call };
}
