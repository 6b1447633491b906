// Only a broken tool is a failure, and every broken tool is one: each way that a call can end, with
// real processes and the SDK's client, in both revisions of the protocol, on stdio and HTTP.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { createFailureHandler } from "../packages/failure/src/index.js";
import { CLI } from "./cli.js";
import { scratchFolder, texts } from "./helpers.js";

const SERVER = fileURLToPath(new URL("endings-server.mjs", import.meta.url));
const TIMEOUT_MS = 2000;
const [KIT, WRAPPER, PROXY] = ["kit", "wrapServer", "sluice proxy"];

/** What the caller is told, and the kind of the incident if there must be one. */
const ENDINGS = [
  { tool: "succeeds", told: /^done$/ },
  { tool: "refuses", told: /^error result: .*No such order/ },
  { tool: "strict", told: /VALIDATION_ERROR|validation error|^-32602/ },
  { tool: "unknown", told: /^-32602/ },
  { tool: "asks", told: /^decline$/ },
  { tool: "waits", told: /gave up/, givesUp: true },
  { tool: "conflicts", told: /CONFLICT/, hosts: [KIT, WRAPPER] },
  { tool: "throws", told: /TOOL_FAILURE/, incident: "crash" },
  { tool: "hangs", told: /TOOL_FAILURE.*Outcome unknown/, incident: "timeout" },
  { tool: "disconnects", told: /Outcome unknown/, incident: "connection", hosts: [KIT, WRAPPER] },
  { tool: "misfits", told: /TOOL_FAILURE/, incident: "bad_response", hosts: [KIT, WRAPPER] },
  { tool: "babbles", told: /TOOL_FAILURE/, incident: "bad_response", hosts: [WRAPPER] },
];

async function listen(args) {
  const child = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "ignore"] });
  onTestFinished(() => void child.kill("SIGKILL"));
  const [url] = await once(createInterface(child.stdout), "line");
  return url;
}

/** Resolves to a function that makes a transport. The proxy's own client is always on stdio. */
async function start(host, transport, root) {
  const options = JSON.stringify({ root, timeoutMs: TIMEOUT_MS });
  const server = [SERVER, host === PROXY ? "bare" : host, transport, options];
  const url = transport === "http" && (await listen(server));
  if (url && host !== PROXY) return () => new StreamableHTTPClientTransport(new URL(url));
  const upstream = url ? ["--url", url] : ["--", process.execPath, ...server];
  const proxy = [CLI, "proxy", "--root", root, "--timeout-ms", String(TIMEOUT_MS), ...upstream];
  const launch = { command: process.execPath, env: { ...process.env }, stderr: "ignore" };
  return () => new StdioClientTransport({ ...launch, args: host === PROXY ? proxy : server });
}

async function connect(transport, revision) {
  const client = new Client(
    { name: "test", version: "0" },
    {
      capabilities: { elicitation: { form: {} } },
      versionNegotiation: { mode: revision === "2026-07-28" ? { pin: revision } : "legacy" },
    },
  );
  // The person takes longer than a call may.
  client.setRequestHandler("elicitation/create", () =>
    delay(TIMEOUT_MS + 300, { action: "decline" }),
  );
  await client.connect(transport);
  await client.listTools();
  onTestFinished(() => client.close());
  return client;
}

async function outcomeOf(client, { tool, givesUp = false }) {
  const stop = new AbortController();
  const options = { signal: stop.signal, onprogress: () => givesUp && stop.abort("gave up") };
  return client.callTool({ name: tool, arguments: {} }, options).then(
    (result) => (result.isError ? "error result: " : "") + texts(result).join(" "),
    ({ code, message }) => `${code}: ${message}`,
  );
}

const SETUPS = [KIT, WRAPPER, PROXY].flatMap((host) =>
  ["stdio", "http"].flatMap((transport) =>
    ["2025-11-25", "2026-07-28"].map((revision) => [host, transport, revision]),
  ),
);

test.each(SETUPS)("%s on %s, in %s", async (host, transport, revision) => {
  const root = scratchFolder();
  const open = await start(host, transport, root);
  const [client, leaver] = await Promise.all([
    connect(open(), revision),
    connect(open(), revision),
  ]);
  // A second client closes in the middle of a call, which must leave no incident either.
  await new Promise((onprogress) => {
    leaver.callTool({ name: "waits", arguments: {} }, { onprogress }).catch(() => {});
  });
  // In an HTTP session, a broken connection alone does not end a call.
  await leaver.transport.terminateSession?.();
  const left = leaver.close();
  const incidents = async () => {
    const { incidents: all } = await createFailureHandler({ root }).status();
    return Object.fromEntries(all.map(({ tool, kind }) => [tool, kind]));
  };
  const endings = ENDINGS.filter(({ hosts }) => hosts?.includes(host) ?? true);
  const outcomes = await Promise.all(endings.map((ending) => outcomeOf(client, ending)));
  await left;

  for (const [index, { tool, told }] of endings.entries()) {
    expect.soft(outcomes[index], tool).toMatch(told);
  }
  expect(outcomes.join()).not.toContain("hunter2secret");
  const isRemote = transport === "http" && host !== PROXY;
  expect.soft(outcomes.join().includes("db.internal"), "the internal host").toBe(!isRemote);
  const broken = endings.flatMap(({ tool, incident }) => (incident ? [[tool, incident]] : []));
  expect(await incidents()).toEqual(Object.fromEntries(broken));

  // Only the proxy outlives its server, and every other call has ended by now.
  if (host !== PROXY) return;
  expect(await outcomeOf(client, { tool: "dies" })).toMatch(/TOOL_FAILURE.*Outcome unknown/);
  expect((await incidents()).dies).toBe("connection");
});
