// What a caller learns of an error that a handler throws, by how the tool is served and reached.
import { createServer } from "node:http";
import { once } from "node:events";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { createMcpHandler, McpServer as McpServer2 } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { describe, expect, onTestFinished, test } from "vitest";
import { createFailureHandler } from "../packages/failure/src/index.js";
import { createSluice, defineTool, ToolError } from "../packages/kit/src/index.js";
import { wrapServer } from "../packages/proxy/src/index.js";
import { errorOf, scratchFolder } from "./helpers.js";

const INFO = { name: "test", version: "0" };
const NEWER = { pin: "2026-07-28" };
const THROWN = {
  breaks: new Error("No row for ann@example.com at postgres://app:hunter2secret@db.internal/app"),
  refuses: new ToolError("NOT_FOUND", "No such note."),
};

const SERVED_BY = {
  kit(server, options) {
    const tools = Object.entries(THROWN).map(([name, error]) =>
      defineTool({ name, description: name, effect: "write", run: () => Promise.reject(error) }),
    );
    createSluice(options).register(server, tools);
    return server;
  },
  wrapServer(server, options) {
    for (const [name, error] of Object.entries(THROWN)) {
      server.registerTool(name, {}, () => Promise.reject(error));
    }
    return wrapServer(server, options);
  },
};

const local = (Server, mode) => async (make) => {
  const [near, transport] = InMemoryTransport.createLinkedPair();
  if (mode === NEWER) serveStdio(() => make(Server), { transport });
  else await make(Server).connect(transport);
  return [near, mode];
};
const remote = (mode) => (make) => {
  const handler = createMcpHandler(() => make(McpServer2));
  const fetch = (url, init) => handler.fetch(new Request(url, init));
  return [new StreamableHTTPClientTransport(new URL("http://127.0.0.1/mcp"), { fetch }), mode];
};
const REACHED_BY = {
  "local, SDK 1.x": local(McpServer, "legacy"),
  "local, SDK 2.x": local(McpServer2, "legacy"),
  "local, 2026-07-28": local(McpServer2, NEWER),
  async "HTTP, SDK 1.x"(make) {
    const http = createServer((request, response) => {
      const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
      void make(McpServer)
        .connect(transport)
        .then(() => transport.handleRequest(request, response));
    });
    await once(http.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => http.close().closeAllConnections());
    const url = new URL(`http://127.0.0.1:${http.address().port}/mcp`);
    return [new StreamableHTTPClientTransport(url), "legacy"];
  },
  "HTTP, SDK 2.x": remote("legacy"),
  "HTTP, 2026-07-28": remote(NEWER),
};

const CASES = Object.keys(SERVED_BY).flatMap((by) =>
  Object.keys(REACHED_BY).map((way) => [by, way]),
);

describe.each(CASES)("%s, %s", (by, way) => {
  async function open(more = {}) {
    const options = { root: scratchFolder(), notify: () => {}, onError: () => {}, ...more };
    const make = (Server) => SERVED_BY[by](new Server(INFO), options);
    const [transport, mode] = await REACHED_BY[way](make);
    const client = new Client(INFO, { versionNegotiation: { mode } });
    await client.connect(transport);
    onTestFinished(() => client.close());
    return {
      call: async (name) => errorOf(await client.callTool({ name, arguments: {} })),
      status: () => createFailureHandler(options).status(),
    };
  }

  test.each(["report", "halt"])(
    "only a local caller sees the message, masked (%s)",
    async (onFailure) => {
      const { call, status } = await open({ onFailure });
      expect((await call("refuses")).message).toBe("No such note.");
      const told = JSON.stringify(await call("breaks"));
      expect(told).not.toContain("hunter2secret");
      expect(told.includes("db.internal")).toBe(way.startsWith("local"));
      expect(await status()).toMatchObject({
        halted: onFailure === "halt",
        incidents: [{ tool: "breaks", message: expect.stringContaining("db.internal") }],
      });
    },
  );

  test.each([true, false])("hideInternalErrors: %s decides for every caller", async (hides) => {
    const { call } = await open({ hideInternalErrors: hides });
    expect((await call("breaks")).message.includes("db.internal")).toBe(!hides);
  });
});
