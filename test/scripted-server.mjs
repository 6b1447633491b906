// A server without an SDK that answers from a script. As a program, it takes the script's file.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

/**
 * `script.tools` maps a name to `{ listing, reply }`. A tool with no reply never answers.
 * `script.methods` maps any other method to `{ reply, notification }`.
 */
export function respond({ tools = {}, methods = {} }, { id, method, params }, send) {
  if (id === undefined || method === undefined) return;
  const listed = Object.entries(tools).map(([name, { listing }]) => ({
    name,
    inputSchema: { type: "object", properties: {} },
    ...listing,
  }));
  const serverInfo = { name: "scripted", version: "0" };
  const { protocolVersion, name } = params ?? {};
  const { reply, notification } = {
    initialize: { reply: { result: { protocolVersion, capabilities: { tools: {} }, serverInfo } } },
    "tools/list": { reply: { result: { tools: listed } } },
    "tools/call": tools[name],
    ...methods,
  }[method] ?? { reply: { error: { code: -32601, message: "Method not found" } } };
  if (reply) send({ jsonrpc: "2.0", id, ...reply });
  if (notification) send({ jsonrpc: "2.0", ...notification });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const script = JSON.parse(readFileSync(process.argv[2], "utf8"));
  const send = (message) => process.stdout.write(`${JSON.stringify(message)}\n`);
  for await (const line of createInterface({ input: process.stdin })) {
    respond(script, JSON.parse(line), send);
  }
}
