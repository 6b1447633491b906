import { withOutputControl } from "@mcp-sluice/output";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { McpServer as McpServer2 } from "@modelcontextprotocol/server";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import {
  callsIn,
  connect,
  errorOf,
  openClient,
  scratchFolder,
  texts,
} from "../../../test/helpers.js";
import { wrapServer, wrapTransport } from "../src/index.js";

const say = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });

describe.each([
  ["SDK 1.x", McpServer],
  ["SDK 2.x", McpServer2],
])("on %s", (_, Server) => {
  async function serve(options = {}) {
    const server = new Server({ name: "own", version: "0" });
    const request = z.discriminatedUnion("action", [
      z.object({ action: z.literal("list"), count: z.int() }),
      z.object({ action: z.literal("get"), id: z.string() }),
    ]);
    const list = (args) => say(Array.from({ length: args.request.count }, (_, id) => ({ id })));
    const signals = [];
    server.registerTool("notes", { inputSchema: z.object({ request }) }, list);
    server.registerTool(
      "hang",
      {},
      (context) => new Promise(() => signals.push((context.mcpReq ?? context).signal)),
    );
    server.registerTool("admin", {}, () => say("secret"));
    const settings = { root: scratchFolder(), notify: () => {}, ...options };
    return {
      signals,
      ...(await connect(server, (transport) => wrapTransport(transport, settings))),
    };
  }

  test("unions are listed flat, arguments repaired and results bounded", async () => {
    const { tools, call } = await serve();
    expect(JSON.stringify(tools)).not.toMatch(/oneOf|anyOf|\$schema/);
    const cut = await call("notes", { action: "list", count: "50000" });
    expect(
      texts(await call("read_result", { id: callsIn(cut)[0].id, jq_filter: "length" })),
    ).toEqual(["50000"]);
  });

  test("an excluded tool cannot be called", async () => {
    const { tools, call } = await serve({ exclude: ["adm?n"] });
    expect(tools.map(({ name }) => name)).toEqual(["notes", "hang", "read_result"]);
    await expect(call("admin")).rejects.toThrow("Unknown tool");
  });

  test("a timeout aborts the handler", async () => {
    const { call, signals } = await serve({ timeoutMs: 50 });
    expect(errorOf(await call("hang")).message).toContain("timeout");
    expect(signals[0].aborted).toBe(true);
  });
});

test.each([{ onFailure: "halt" }, { hideInternalErrors: true }, { mapError: () => undefined }])(
  "a wrapper that cannot see a throw refuses %o",
  (options) => {
    const [transport] = InMemoryTransport.createLinkedPair();
    expect(() => wrapTransport(transport, options)).toThrow("Use wrapServer");
    expect(() => withOutputControl(transport, options)).toThrow("Use wrapServer");
    expect(() => wrapServer({ connect() {} }, options)).toThrow("cannot see a handler throw");
  },
);

test.each([wrapTransport, withOutputControl])("a client's transport is refused", async (wrap) => {
  const [transport] = InMemoryTransport.createLinkedPair();
  await expect(openClient(wrap(transport))).rejects.toThrow("a client's transport");
});
