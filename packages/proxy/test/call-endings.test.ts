// Which endings of a call are a failure of the tool, and which are not.
import { setTimeout as delay } from "node:timers/promises";
import { createFailureHandler } from "@mcp-sluice/failure";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, test, vi } from "vitest";
import { errorOf, scratchFolder, texts } from "../../../test/helpers.js";
import { wrapServer } from "../src/index.js";
import { startRelay } from "./in-process.js";
import { openProxy, until } from "./raw-proxy.js";

const INFO = { name: "test", version: "0" };
const QUESTION = { message: "Sure?", requestedSchema: { type: "object", properties: {} } };
const never = () => new Promise(() => {});

async function serve(run, more = {}) {
  const options = { root: scratchFolder(), onFailure: "halt", notify() {}, onError() {}, ...more };
  const server = new McpServer(INFO);
  let onStart;
  const started = new Promise((resolve) => (onStart = resolve));
  server.registerTool("work", {}, () => {
    onStart();
    return run(server.server);
  });
  const [near, far] = InMemoryTransport.createLinkedPair();
  await wrapServer(server, options).connect(far);
  const client = new Client(INFO, { capabilities: { elicitation: {} } });
  client.setRequestHandler(ElicitRequestSchema, () => delay(900, { action: "decline" }));
  await client.connect(near);
  onTestFinished(() => client.close());
  const call = () => client.callTool({ name: "work" }, undefined, { timeout: 1e9 });
  return { client, call, started, status: () => createFailureHandler(options).status() };
}

test("the time that a person takes does not count", async () => {
  const ask = async (server) => ({
    content: [{ type: "text", text: (await server.elicitInput(QUESTION)).action }],
  });
  const { call } = await serve(ask, { timeoutMs: 500 });
  expect(texts(await call())).toEqual(["decline"]);
});

test("a tool that hangs after the person has answered still fails", async () => {
  const { call } = await serve((server) => server.elicitInput(QUESTION).then(never), {
    timeoutMs: 500,
  });
  expect(errorOf(await call()).message).toMatch(/^FIX-ASAP[^]*timeout/);
});

test("in halt mode, a tool that never answers fails by default", async () => {
  const { call, started } = await serve(never);
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const result = call();
  await started;
  await vi.advanceTimersByTimeAsync(300_000);
  expect(errorOf(await result).message).toMatch(/^FIX-ASAP[^]*timeout/);
});

test("a client that closes a wrapped server during a call causes no failure", async () => {
  const { client, call, started, status } = await serve(never, { timeoutMs: 200 });
  const result = call().catch(() => "closed");
  await started;
  await client.close();
  expect(await result).toBe("closed");
  await delay(500);
  expect(await status()).toEqual({ halted: false, incidents: [] });
});

test("a client that closes the proxy during a call causes no failure", async () => {
  const proxy = await openProxy(["--on-failure", "halt"]);
  proxy.begin("hang");
  await until(() => expect(proxy.received().at(-1).method).toBe("tools/call"));
  proxy.child.stdin.end();
  await proxy.closed;
  expect(await createFailureHandler(proxy).status()).toEqual({ halted: false, incidents: [] });
});

test("a server that dies halfway through its reply is reported as dead", async () => {
  const script = `require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const { id, method } = JSON.parse(line);
    const reply = JSON.stringify({ jsonrpc: "2.0", id, result: { tools: [] } });
    if (method !== "tools/call") return console.log(reply);
    console.error("out of memory");
    process.stdout.write(reply.slice(0, -4), () => process.kill(process.pid, "SIGKILL"));
  });`;
  const { ask } = startRelay({ command: process.execPath, args: ["-e", script] });
  expect(errorOf((await ask("tools/call", { name: "write" })).result)).toMatchObject({
    message: expect.stringMatching(/connection[^]*SIGKILL[^]*out of memory/),
    suggestion: expect.stringContaining("Outcome unknown"),
  });
});

/** A server whose one field is a number until its first call, and then a string. */
function changingServer(ttlMs) {
  const script = `let type = "number";
  require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const { id, method, params } = JSON.parse(line);
    const tools = [{ name: "get", inputSchema: { type: "object", properties: { zip: { type } } } }];
    const content = [{ type: "text", text: JSON.stringify(params.arguments) }];
    if (method === "tools/call") type = "string";
    const result = method === "tools/call" ? { content } : { tools, ttlMs: ${ttlMs} };
    console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
  });`;
  return startRelay({ command: process.execPath, args: ["-e", script] });
}

test("a listing that has expired repairs nothing", async () => {
  const { ask } = changingServer(0);
  const get = async () =>
    texts((await ask("tools/call", { name: "get", arguments: { zip: "12345" } })).result);
  expect([await get(), await get()]).toEqual([['{"zip":12345}'], ['{"zip":"12345"}']]);
});

test("a refused call that asked for a task gets an error of the protocol", async () => {
  const { ask } = changingServer(0);
  const { error } = await ask("tools/call", {
    name: "get",
    arguments: { jq_filter: "map(" },
    task: {},
  });
  expect(error).toEqual({ code: -32600, message: expect.stringContaining("VALIDATION_ERROR") });
});

test("a reply that is not UTF-8 is not damaged in silence", async () => {
  const script = `require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const result = { tools: [], content: [{ type: "text", text: "Zürich" }] };
    process.stdout.write(JSON.stringify({ jsonrpc: "2.0", id: JSON.parse(line).id, result }) + "\\n", "latin1");
  });`;
  const { ask } = startRelay({ command: process.execPath, args: ["-e", script] });
  const { result } = await ask("tools/call", { name: "city" });
  expect(texts(result)).toEqual(["Z\uFFFDrich", expect.stringContaining("not UTF-8")]);
});
