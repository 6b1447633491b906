import { createMemoryStore } from "@mcp-sluice/output";
import { Client as Client2, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { callsIn, errorOf, scratchFolder, texts } from "../../../test/helpers.js";
import { wrapClient } from "../src/index.js";

const ROWS = Array.from({ length: 5000 }, (_, n) => ({ n, title: `Row ${n * 7}` }));
const INFO = { name: "test", version: "0" };
const said = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });

function makeServer(slow) {
  const server = new McpServer(INFO);
  const outputSchema = z.object({ rows: z.array(z.unknown()) });
  server.registerTool("rows", { outputSchema }, () => ({
    ...said({ rows: ROWS }),
    structuredContent: { rows: ROWS },
  }));
  server.registerTool("double", { inputSchema: z.strictObject({ n: z.number() }) }, ({ n }) =>
    said(n * 2),
  );
  server.registerTool("slow", {}, ({ mcpReq }) => slow(mcpReq));
  server.registerPrompt("hello", {}, () => ({ messages: [] }));
  return server;
}

async function inMemory(client, slow) {
  const [clientSide, serverSide] = InMemoryTransport.createLinkedPair();
  await makeServer(slow).connect(serverSide);
  await client.connect(clientSide);
}

function overHttp(client, slow) {
  const handler = createMcpHandler(() => makeServer(slow));
  const fetch = (url, init) => handler.fetch(new Request(url, init));
  return client.connect(
    new StreamableHTTPClientTransport(new URL("http://127.0.0.1/mcp"), { fetch }),
  );
}

const NEWEST = { versionNegotiation: { mode: { pin: "2026-07-28" } } };

describe.each([
  ["SDK 1.x", () => new Client1(INFO), inMemory],
  ["SDK 2.x", () => new Client2(INFO), inMemory],
  ["SDK 2.x on revision 2026-07-28", () => new Client2(INFO, NEWEST), overHttp],
])("a client of %s", (_, makeClient, connect) => {
  async function open(options = {}, slow?) {
    const client = makeClient();
    await connect(client, slow);
    onTestFinished(() => client.close());
    wrapClient(client, { root: scratchFolder(), ...options });
    const call = (name, args = {}, how?) =>
      client.callTool(
        { name, arguments: args },
        ...(client instanceof Client1 ? [undefined, how] : [how]),
      );
    return { client, call };
  }

  test("lists read_result, bounds a result and reads it back, if it is wrapped before it connects", async () => {
    const client = wrapClient(makeClient());
    await connect(client, undefined);
    onTestFinished(() => client.close());
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name)).toEqual(["rows", "double", "slow", "read_result"]);
    expect(tools[0].inputSchema.properties).toHaveProperty("jq_filter");
    const first = await client.callTool({ name: "rows" });
    expect(JSON.stringify(first).length).toBeLessThan(8000);
    const args = { id: callsIn(first).at(-1).id, jq_filter: ".rows[4321].n" };
    expect(texts(await client.callTool({ name: "read_result", arguments: args }))).toEqual([
      "4321",
    ]);
  });

  test("bounds a result, though it had listed its tools before it was wrapped", async () => {
    const client = makeClient();
    await connect(client, undefined);
    onTestFinished(() => client.close());
    await client.listTools();
    wrapClient(client);
    expect(callsIn(await client.callTool({ name: "rows" })).at(-1).id).toBeDefined();
    expect((await client.listTools()).tools.at(-1).name).toBe("read_result");
  });

  test("repairs and filters a call that comes before any listing, and leaves the rest alone", async () => {
    const { client, call } = await open();
    expect(texts(await call("double", { n: "21", jq_filter: ". + 1" }))).toEqual(["43"]);
    expect(await call("double", { n: 2 })).toMatchObject(said(4));
    expect((await client.listPrompts()).prompts).toHaveLength(1);
  });

  test("shares its results only through a store or an owner", async () => {
    async function readsAcross(first, second = first) {
      const { id } = callsIn(await (await open(first)).call("rows")).at(-1);
      return !(await (await open(second)).call("read_result", { id })).isError;
    }
    expect(await readsAcross({})).toBe(false);
    expect(await readsAcross({ store: createMemoryStore() })).toBe(true);
    expect(await readsAcross({ owner: "a" })).toBe(true);
    expect(await readsAcross({ owner: "a" }, { owner: "b" })).toBe(false);
  });

  test("throws the SDK's own errors, and refuses an excluded tool", async () => {
    const { call } = await open({ exclude: ["double"] }, () => new Promise(() => {}));
    await expect(call("double", { n: 1 })).rejects.toMatchObject({ code: -32602 });
    await expect(call("slow", {}, { timeout: 20 })).rejects.toThrow("Request timed out");
    const thrown = await call("missing").catch((error) => error);
    expect(thrown.name).toMatch(/McpError|ProtocolError/);
  });

  test("reports progress, and cancels at the server", async () => {
    const controller = new AbortController();
    const cancelled = vi.fn();
    const { call } = await open({ timeoutMs: 60_000, resetTimeoutOnProgress: true }, (request) => {
      request.signal.addEventListener("abort", cancelled);
      const params = { progressToken: request._meta.progressToken, progress: 1 };
      return request
        .notify({ method: "notifications/progress", params })
        .then(() => new Promise(() => {}));
    });
    const how = { signal: controller.signal, onprogress: () => controller.abort("Enough") };
    await expect(call("slow", {}, how)).rejects.toThrow("Enough");
    await vi.waitFor(() => expect(cancelled).toHaveBeenCalled());
  });

  test("halts on a tool that hangs", async () => {
    const options = { timeoutMs: 50, onFailure: "halt", notify: () => {} };
    const { call } = await open(options, () => new Promise(() => {}));
    expect((await call("slow")).isError).toBe(true);
    expect(errorOf(await call("double", { n: 1 })).code).toMatch(/HALT/);
  });
});

test.each([Client1, Client2])(
  "a lost connection throws, and in halt mode halts",
  async (Client) => {
    async function lose(options) {
      const client = wrapClient(new Client(INFO), { root: scratchFolder(), ...options });
      await inMemory(client, () => client.close().then(() => said("Too late.")));
      return client.callTool({ name: "slow" });
    }
    await expect(lose({})).rejects.toThrow("Connection closed");
    expect(texts(await lose({ onFailure: "halt", notify: () => {} }))[0]).toContain("FIX-ASAP");
  },
);

test("what is no client, or is wrapped already, is refused", () => {
  expect(() => wrapClient(makeServer(undefined).server)).toThrow("use wrapServer");
  expect(() => wrapClient(wrapClient(new Client1(INFO)))).toThrow("wrapped already");
});
