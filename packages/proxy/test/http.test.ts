import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { text as readText } from "node:stream/consumers";
import { Client as Client2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as StdioClientTransport2 } from "@modelcontextprotocol/client/stdio";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { createMcpHandler, McpServer as McpServer2 } from "@modelcontextprotocol/server";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { CLI, launch } from "../../../test/cli.js";
import { callsIn, errorOf, texts } from "../../../test/helpers.js";
import { listen } from "./in-process.js";
import { until } from "./raw-proxy.js";

const say = (text) => ({ content: [{ type: "text", text }] });
const LOG = "a line\n".repeat(30_000);

/** A server of SDK 1.x with sessions, which wants a token. */
async function sessionServer(transportOptions = {}) {
  const sessions = new Map();
  const seen = [];
  const onCancel = vi.fn();
  const address = await listen(async (request, response) => {
    seen.push(request.method);
    if (request.headers.authorization !== "Bearer open") {
      return response.writeHead(401).end("Sign in first.");
    }
    if (Number(request.headers["content-length"]) > 5000) {
      return response.writeHead(400).end("Too long.");
    }
    const id = request.headers["mcp-session-id"];
    if (id && !sessions.has(id)) return response.writeHead(404).end();
    if (id) return sessions.get(id).transport.handleRequest(request, response);

    const server = new McpServer({ name: "remote", version: "0" });
    server.registerTool("log", {}, () => say(LOG));
    server.registerTool("hang", {}, async ({ signal, sendNotification, _meta }) => {
      await sendNotification({
        method: "notifications/progress",
        params: { ..._meta, progress: 1 },
      });
      return once(signal, "abort").then(onCancel);
    });
    const onsessioninitialized = (made) => sessions.set(made, { server, transport });
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized,
      ...transportOptions,
    });
    await server.connect(transport);
    return transport.handleRequest(request, response);
  });
  const open = () =>
    launch(["proxy", "--url", address.url, "--header", "Authorization: Bearer ${TOKEN}"], {
      TOKEN: "open",
    });
  return { ...address, sessions, seen, onCancel, open };
}

test.each([false, true])(
  "results are bounded, and the session is ended at exit (JSON replies: %s)",
  async (enableJsonResponse) => {
    const remote = await sessionServer({ enableJsonResponse });
    const { call, client } = await remote.open();
    expect(texts(await call("read_result", callsIn(await call("log"))[0]))[0]).toMatch(/^a line\n/);
    await client.close();
    expect(remote.seen.at(-1)).toBe("DELETE");
  },
);

test("progress, cancellation and unasked notifications get through", async () => {
  const remote = await sessionServer();
  const { call, client } = await remote.open();
  const controller = new AbortController();
  await expect(
    call("hang", {}, { signal: controller.signal, onprogress: () => controller.abort() }),
  ).rejects.toThrow(/abort/i);
  await until(() => expect(remote.onCancel).toHaveBeenCalled());

  const changed = new Promise((resolve) =>
    client.setNotificationHandler(ToolListChangedNotificationSchema, resolve),
  );
  [...remote.sessions.values()][0].server.sendToolListChanged();
  expect((await changed).method).toBe("notifications/tools/list_changed");
});

test("a lost session is made again, and a server that is gone is a failure", async () => {
  const remote = await sessionServer();
  const { call } = await remote.open();
  remote.sessions.clear();
  const results = await Promise.all([call("log"), call("log"), call("log")]);
  expect(results.map((result) => callsIn(result).length)).toEqual([1, 1, 1]);
  expect(
    results.filter((result) => texts(result).at(-1).includes("session had ended")),
  ).toHaveLength(1);
  expect(remote.sessions.size).toBe(1);
  remote.stop();
  expect(errorOf(await call("log"))).toMatchObject({
    message: expect.stringMatching(/\(connection\).*cannot be reached/),
    suggestion: expect.stringContaining("was not run"),
  });
});

test("a request that the server refuses leaves the session alone", async () => {
  const { call } = await (await sessionServer()).open();
  await expect(call("log", { text: "x".repeat(6000) })).rejects.toThrow("HTTP 400. Too long.");
  expect(texts(await call("log")).at(-1)).not.toContain("is lost");
});

test("a 401 is loud", async () => {
  const { url } = await sessionServer();
  await expect(launch(["proxy", "--url", url])).rejects.toThrow("HTTP 401. Sign in first.");
});

async function newerClient(url, mode) {
  const client = new Client2({ name: "test", version: "0" }, { versionNegotiation: { mode } });
  const args = [CLI, "proxy", "--url", url, "--header", "Authorization: Bearer open"];
  onTestFinished(() => client.close());
  await client.connect(
    new StdioClientTransport2({
      command: process.execPath,
      args,
      env: process.env,
      stderr: "ignore",
    }),
  );
  return (name, given = {}) => client.callTool({ name, arguments: given });
}

test("a newer client falls back to an older server", async () => {
  const call = await newerClient((await sessionServer()).url, "auto");
  expect(callsIn(await call("log"))).toHaveLength(1);
});

test("the 2026-07-28 revision works, with its routing headers", async () => {
  const handler = createMcpHandler(() => {
    const server = new McpServer2({ name: "remote", version: "0" });
    const inputSchema = z.object({ region: z.string().meta({ "x-mcp-header": "Region" }) });
    server.registerTool("log", { inputSchema }, ({ region }) => say(region + LOG));
    return server;
  });
  const { url } = await listen(async (request, response) => {
    const answer = await handler.fetch(
      new Request(url, {
        method: request.method,
        headers: request.headers,
        body: await readText(request),
      }),
    );
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
  });
  const call = await newerClient(url, { pin: "2026-07-28" });
  const first = await call("log", { region: "Montréal" });
  expect(texts(first)[0]).toMatch(/^Montréala line/);
  expect((await call("read_result", callsIn(first)[0])).isError).toBeUndefined();
});
