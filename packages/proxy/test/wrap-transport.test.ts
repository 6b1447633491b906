import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { McpServer as McpServer2 } from "@modelcontextprotocol/server";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { callsIn, connect, errorOf, scratchFolder, texts } from "../../../test/helpers.js";
import { wrapTransport } from "../src/index.js";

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
    server.registerTool("throws", {}, () => Promise.reject(new Error("It broke.")));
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
    expect(tools.map(({ name }) => name)).toEqual(["notes", "hang", "throws", "read_result"]);
    await expect(call("admin")).rejects.toThrow("Unknown tool");
  });

  test("a handler that throws halts nothing, since the SDK makes it an error result", async () => {
    const { call } = await serve({ onFailure: "halt" });
    expect((await call("throws")).isError).toBe(true);
    expect(texts(await call("admin"))).toEqual(['"secret"']);
  });

  test("a timeout aborts the handler, and can halt", async () => {
    const { call, signals } = await serve({ timeoutMs: 50, onFailure: "halt" });
    expect(errorOf(await call("hang")).message).toMatch(/^FIX-ASAP[^]*timeout/);
    expect([signals[0].aborted, errorOf(await call("admin")).code]).toEqual([
      true,
      "WORKFLOW_HALTED",
    ]);
  });
});
