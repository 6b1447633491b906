import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { createMcpHandler, McpServer, Server } from "@modelcontextprotocol/server";
import { expect, onTestFinished, test } from "vitest";
import { callsIn, connect, errorOf, scratchFolder, texts } from "../../../test/helpers.js";
import { wrapServer } from "../src/index.js";

const ADDRESS = "http://127.0.0.1/mcp";

const handler = createMcpHandler(() => {
  const server = new McpServer({ name: "test", version: "0" });
  server.registerTool("log", {}, () => ({
    content: [{ type: "text", text: "a line\n".repeat(30_000) }],
  }));
  return wrapServer(server);
});

async function callAs(token, mode) {
  const authInfo = { token, clientId: "shared", scopes: [] };
  const fetch = (url, init) => handler.fetch(new Request(url, init), { authInfo });
  const client = new Client({ name: "test", version: "0" }, { versionNegotiation: { mode } });
  await client.connect(new StreamableHTTPClientTransport(new URL(ADDRESS), { fetch }));
  onTestFinished(() => client.close());
  return (name, args = {}) => client.callTool({ name, arguments: args });
}

test.each(["legacy", "auto"])(
  "a server that is made for each request is bounded, caller by caller (%s)",
  async (mode) => {
    const [first, second] = [await callAs("first", mode), await callAs("second", mode)];
    const next = callsIn(await first("log")).at(-1);
    expect(texts(await first("read_result", next))[0]).toMatch(/^a line\n/);
    expect(errorOf(await second("read_result", next)).code).toBe("NOT_FOUND");
  },
);

test("the secret in what a low-level server throws is masked", async () => {
  const server = new Server({ name: "test", version: "0" }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({ tools: [] }));
  server.setRequestHandler("tools/call", () => {
    throw new Error("postgres://app:hunter2secret@db/app is down");
  });
  const { call } = await connect(wrapServer(server, { root: scratchFolder(), onError: () => {} }));
  const { message } = errorOf(await call("any"));
  expect(message).toContain("is down");
  expect(message).not.toContain("hunter2secret");
});

test("an unknown method is still a 404 in revision 2026-07-28", async () => {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const headers = {
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
    "mcp-protocol-version": "2026-07-28",
    "mcp-method": "no/such",
  };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "no/such", params: { _meta } });
  expect(
    (await handler.fetch(new Request(ADDRESS, { method: "POST", headers, body }))).status,
  ).toBe(404);
});
