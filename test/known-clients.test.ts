// The table of clients, through each way of using Sluice.
import { createSluice, defineTool } from "../packages/kit/src/index.js";
import { createMemoryStore, withOutputControl } from "../packages/output/src/index.js";
import { wrapTransport } from "../packages/proxy/src/index.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { describe, expect, test } from "vitest";
import { bytesOf, callsIn, openClient, texts } from "./helpers.js";

const TEXTS = {
  wide: `${" ".repeat(90)}key: value\n`.repeat(650),
  tall: "apple\n".repeat(3000),
  number: "7",
};

const wrapped = (wrap) => (server, transport, options) => {
  for (const [name, text] of Object.entries(TEXTS)) {
    server.registerTool(name, {}, () => ({ content: [{ type: "text", text }] }));
  }
  return wrap(transport, options);
};
const HOSTS = {
  kit(server, transport, options) {
    const tools = Object.entries(TEXTS).map(([name, text]) =>
      defineTool({ name, description: name, effect: "read", run: () => text }),
    );
    createSluice(options).register(server, tools);
    return transport;
  },
  withOutputControl: wrapped(withOutputControl),
  wrapTransport: wrapped(wrapTransport),
};

async function callAs(clientName, host, options = {}) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const server = new McpServer({ name: "test", version: "0" });
  await server.connect(HOSTS[host](server, far, options));
  const client = new Client({ name: clientName, version: "0" });
  await client.connect(near);
  return (name, args = {}) => client.callTool({ name, arguments: args });
}

async function callStateless(host, options = {}) {
  const store = createMemoryStore();
  async function fetch(url, init) {
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
    const server = new McpServer({ name: "test", version: "0" });
    await server.connect(HOSTS[host](server, transport, { store, ...options }));
    return transport.handleRequest(new Request(url, init));
  }
  const transport = new StreamableHTTPClientTransport(new URL("http://127.0.0.1/mcp"), { fetch });
  return (await openClient(transport)).call;
}

describe.each(Object.keys(HOSTS))("%s", (host) => {
  test("fits the default page to the client, and lets any given budget win", async () => {
    const size = async (client, args = {}, options = {}) => {
      const call = await callAs(client, host, options);
      const page = await call("read_result", { ...callsIn(await call("wide")).at(-1), ...args });
      return Math.round(bytesOf(page) / 1000);
    };
    expect(await size("codex-mcp-client")).toBe(36);
    expect(await size("another")).toBe(51);
    expect(await size("codex-mcp-client", { max_output_bytes: 60_000 })).toBe(60);
    expect(await size("codex-mcp-client", {}, { maxBytes: 60_000 })).toBe(60);
  });

  test("fits the page to every known client where stateless HTTP hides the name", async () => {
    const size = async (args = {}, options = {}) => {
      const call = await callStateless(host, options);
      const page = await call("read_result", { ...callsIn(await call("wide")).at(-1), ...args });
      return Math.round(bytesOf(page) / 1000);
    };
    expect(await size()).toBe(36);
    expect(await size({ max_output_bytes: 60_000 })).toBe(60);
    expect(await size({}, { maxBytes: 60_000 })).toBe(60);
    const tall = await (await callStateless(host))("tall");
    expect(texts(tall).join("\n").split("\n").length).toBeLessThan(2000);
  });

  test("counts lines for opencode", async () => {
    const lines = async (client) =>
      texts(await (await callAs(client, host))("tall"))
        .join("\n")
        .split("\n").length;
    expect(await lines("opencode")).toBeLessThan(2000);
    expect(await lines("another")).toBe(3001);
  });

  test("gives Gemini CLI alone an object beside a bare number", async () => {
    const content = [{ type: "text", text: "7" }];
    expect(await (await callAs("gemini-cli-mcp-client", host))("number")).toEqual({
      content,
      structuredContent: {},
    });
    expect(await (await callAs("claude-code", host))("number")).toEqual({ content });
  });
});

test("one block holds the page and a notice that names the renamed tool, within the budget", async () => {
  const call = await callAs("another", "wrapTransport", {
    singleBlock: true,
    readToolName: "more",
    maxBytes: 900,
  });
  let result = await call("tall");
  for (const _page of ["second", "third"]) {
    expect([result.content.length, bytesOf(result) <= 900]).toEqual([1, true]);
    result = await call("more", JSON.parse(/\nNext: more (.*)$/.exec(texts(result)[0])[1]));
  }
  expect(texts(result)[0]).toMatch(/^apple\n/);
});
