// `sluice proxy` before the awkward server, driven line by line.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { onTestFinished, vi } from "vitest";
import { CLI } from "../../../test/cli.js";
import { jsonLines, scratchFolder } from "../../../test/helpers.js";

export const AWKWARD = fileURLToPath(new URL("fixtures/awkward-server.mjs", import.meta.url));

export const until = (check) => vi.waitFor(check, { timeout: 20_000, interval: 10 });

export function startProxy(flags = [], { mode = "", wrapper = [] } = {}) {
  const root = scratchFolder();
  const log = join(root, "received.jsonl");
  const args = [CLI, "proxy", ...flags, "--", ...wrapper, process.execPath, AWKWARD, log, mode];
  const child = spawn(process.execPath, args, { cwd: root });
  const closed = once(child, "close");
  onTestFinished(() => child.kill() && closed);

  const lines = [];
  let stderr = "";
  let lastId = 0;
  createInterface({ input: child.stdout }).on("line", (line) => lines.push(line));
  child.stderr.on("data", (chunk) => (stderr += chunk));

  const send = (fields) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...fields })}\n`);
  const lineWhere = (matches) =>
    until(() => lines.find(matches) ?? Promise.reject(new Error("No such line yet")));
  function ask(method, params = {}) {
    const id = ++lastId;
    send({ id, method, params });
    const line = () => lineWhere((text) => JSON.parse(text).id === id);
    return { id, line, reply: async () => JSON.parse(await line()) };
  }
  const begin = (name, given = {}) => ask("tools/call", { name, arguments: given });
  return {
    child,
    closed,
    root,
    lines,
    lineWhere,
    send,
    ask,
    begin,
    call: async (name, given?) => (await begin(name, given).reply()).result,
    stderr: () => stderr,
    received: () => jsonLines(readFileSync(log, "utf8").trimEnd()),
  };
}

/** The same after the handshake. */
export async function openProxy(flags = [], options = {}) {
  const proxy = startProxy(flags, options);
  await proxy.ask("initialize", { protocolVersion: "2025-11-25" }).reply();
  proxy.send({ method: "notifications/initialized" });
  return proxy;
}

export async function allTools({ ask }) {
  const first = (await ask("tools/list").reply()).result;
  return [
    ...first.tools,
    ...(await ask("tools/list", { cursor: first.nextCursor }).reply()).result.tools,
  ];
}
