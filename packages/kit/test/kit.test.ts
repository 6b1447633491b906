import { setTimeout } from "node:timers/promises";
import { withOutputControl } from "@mcp-sluice/output";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { McpServer as McpServer2 } from "@modelcontextprotocol/server";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { bytesOf, callsIn, connect, errorOf, noticeOf, texts } from "../../../test/helpers.js";
import { action, createSluice, defineTool, reply, ToolError } from "../src/index.js";

const rows = (count) => Array.from({ length: count }, (_, id) => ({ id, name: `note ${id}` }));
const tool = (name, run, settings = {}) =>
  defineTool({ name, description: "A tool.", effect: "read", run, ...settings });

const find = tool("find", ({ count }) => rows(count), { input: z.object({ count: z.int() }) });
const notes = defineTool({
  name: "notes",
  description: "Read and remove notes.",
  actions: {
    get: action({
      effect: "read",
      input: z.object({ id: z.string(), output_format: z.enum(["pdf"]).optional() }),
      run: (input) => input,
    }),
    remove: action({
      effect: "destroy",
      input: z.object({ id: z.string() }),
      run: ({ id }) => {
        throw new ToolError("NOT_FOUND", `No note ${id}.`, { suggestion: "Use find." });
      },
    }),
  },
});

describe.each([
  ["SDK 1.x", McpServer],
  ["SDK 2.x", McpServer2],
])("on %s", (_, Server) => {
  function serve(tools, options, registration) {
    const server = new Server({ name: "kit", version: "0" });
    (options?.register ? options : createSluice(options)).register(server, tools, registration);
    return connect(server);
  }

  test("tools are listed flat, with annotations from their strongest effect", async () => {
    const { tools } = await serve([
      find,
      notes,
      tool("save", () => 1, { effect: "write", listParams: [] }),
    ]);
    expect(
      tools.map(({ name, annotations, outputSchema }) => [name, annotations, outputSchema]),
    ).toEqual([
      ["find", { readOnlyHint: true }, undefined],
      ["notes", { readOnlyHint: false, destructiveHint: true }, undefined],
      ["save", { readOnlyHint: false, destructiveHint: false }, undefined],
      ["read_result", { readOnlyHint: true, openWorldHint: false }, undefined],
    ]);
    expect(JSON.stringify(tools)).not.toMatch(/oneOf|anyOf|"const"|\$ref|\$schema/);
    expect(Object.keys(tools[1].inputSchema.properties)).toEqual([
      "request",
      "jq_filter",
      "stats_only",
      "max_output_bytes",
      "output_format",
    ]);
    expect(tools[2].inputSchema).toEqual({ type: "object", properties: {} });
  });

  test("the union style lists oneOf", async () => {
    const { tools } = await serve([notes], { schemaStyle: "union" });
    expect(tools[0].inputSchema.properties.request.oneOf).toHaveLength(2);
  });

  test("damaged arguments are repaired, and unlisted output parameters accepted", async () => {
    const { call } = await serve([find, notes]);
    const got = ['{"id":"1"}'];
    expect(texts(await call("notes", { request: '{"action":"get","id":"1"}' }))).toEqual(got);
    expect(
      texts(
        await call("notes", {
          action: "get",
          id: "1",
          wait_for_previous: true,
          max_output_tokens: "200",
        }),
      ),
    ).toEqual(got);
    expect(
      texts(await call("find", { count: "70", jq_filter: "length", content_summary: null })),
    ).toEqual(["70"]);
    expect(
      texts(await call("notes", { action: "get", id: "1", output_format: "pdf" }))[0],
    ).toContain("pdf");
  });

  test("every error has the one shape", async () => {
    const { call } = await serve([find, notes, tool("crash", () => undefined.x)]);
    expect(texts(await call("notes", { request: { action: "remove", id: "7" } }))).toEqual([
      '{"success":false,"error":{"code":"NOT_FOUND","message":"No note 7.","suggestion":"Use find.","retryable":false}}',
    ]);
    expect(errorOf(await call("find", {})).code).toBe("VALIDATION_ERROR");
    expect(errorOf(await call("find", { count: 1, jq: "." })).suggestion).toContain(
      'Did you mean "jq_filter"',
    );
    expect(
      errorOf(await call("notes", { request: { action: "get", id: "1", jq_filter: "." } }))
        .suggestion,
    ).toContain("top level");
    expect(errorOf(await call("crash"))).toMatchObject({
      code: "TOOL_FAILURE",
      message: expect.stringContaining("(crash)"),
    });
  });

  test("a string stays text until a filter asks for its data", async () => {
    const { call } = await serve([tool("file", () => '{ "a": 1.0 }\n', { format: "jsonl" })]);
    expect(texts(await call("file"))).toEqual(['{ "a": 1.0 }\n']);
    expect(texts(await call("file", { jq_filter: ".a + 1" }))).toEqual(["2"]);
  });

  test("a reply carries notes, a row limit and attachments", async () => {
    const image = { type: "image", mimeType: "image/png", data: "iVBO".repeat(50_000) };
    const run = () =>
      reply(rows(30), { notes: ["2 lines were skipped."], showRows: 2, attachments: [image] });
    const result = await (await serve([tool("list", run, { format: "json" })])).call("list");
    expect(result.content).toEqual([
      { type: "text", text: JSON.stringify(rows(2)) },
      image,
      expect.anything(),
    ]);
    expect(noticeOf(result)).toMatch(/2 of 30 rows\]\n2 lines were skipped\.\n/);
  });

  test("servers of one sluice share its store, owner by owner", async () => {
    const sluice = createSluice();
    const [first, second, other] = await Promise.all(
      ["a", "a", "b"].map((owner) => serve([find], sluice, { owner })),
    );
    const [next] = callsIn(await first.call("find", { count: 9000 }));
    expect(texts(await second.call("read_result", { ...next, offset: 8999 }))).toEqual([
      '[{"id":8999,"name":"note 8999"}]',
    ]);
    expect(errorOf(await other.call("read_result", next)).code).toBe("NOT_FOUND");
  });

  test("read_result is added once, and serves tools from any register call", async () => {
    const server = new Server({ name: "kit", version: "0" });
    createSluice().register(server, [notes]);
    createSluice().register(server, [find]);
    const { tools, call } = await connect(server);
    expect(tools.filter(({ name }) => name === "read_result")).toHaveLength(1);
    expect(
      (await call("read_result", callsIn(await call("find", { count: 9000 }))[0])).isError,
    ).toBeUndefined();
  });

  test("kit tools and plain tools share one wrapped server and one read_result", async () => {
    const server = new Server({ name: "kit", version: "0" });
    createSluice().register(server, [find]);
    server.registerTool("plain", {}, () => ({
      content: [{ type: "text", text: JSON.stringify(rows(9000)) }],
    }));
    const { tools, call } = await connect(server, withOutputControl);
    expect(tools.map(({ name }) => name)).toEqual(["find", "read_result", "plain"]);
    expect(bytesOf(await call("find", { count: 9000, max_output_tokens: 40_000 }))).toBeGreaterThan(
      51_200,
    );
    for (const cut of [await call("find", { count: 9000 }), await call("plain")]) {
      expect(
        texts(await call("read_result", { id: callsIn(cut)[0].id, jq_filter: "length" })),
      ).toEqual(["9000"]);
    }
  });

  test("a return that would pass for an empty success is an error", async () => {
    const failed = { isError: true, content: [{ type: "text", text: "No." }] };
    const { call } = await serve([tool("map", () => new Map([[1, 2]])), tool("old", () => failed)]);
    expect(errorOf(await call("map")).message).toContain("(bad_response)");
    expect(errorOf(await call("old")).message).toBe("No.");
  });

  test("a tool can add hints, and reach the SDK's context", async () => {
    const run = (_, { host }) => Object.keys(host).length > 0;
    const { tools, call } = await serve([
      tool("web", run, { annotations: { openWorldHint: true }, meta: { a: 1 } }),
    ]);
    expect(tools[0]).toMatchObject({
      annotations: { readOnlyHint: true, openWorldHint: true },
      _meta: { a: 1 },
    });
    expect(texts(await call("web"))).toEqual(["true"]);
  });

  test("a bad output parameter stops a write before it runs", async () => {
    const run = vi.fn();
    const { call } = await serve([tool("save", run, { effect: "write" })]);
    for (const args of [{ jq_filter: "map(" }, { max_output_bytes: 3 }]) {
      expect(errorOf(await call("save", args)).code).toBe("VALIDATION_ERROR");
    }
    expect(run).not.toHaveBeenCalled();
  });

  test("progress reaches the client, and cancellation the handler", async () => {
    const controller = new AbortController();
    const seen = [];
    let handlerSignal;
    const run = (_, { progress, signal }) => {
      handlerSignal = signal;
      for (const done of [1, 1, 2]) progress(done, 3, "working");
      return setTimeout(60_000, 0, { signal });
    };
    const onprogress = (report) => seen.push(report.progress) === 2 && controller.abort();
    const { call } = await serve([tool("slow", run)]);
    await expect(call("slow", {}, { onprogress, signal: controller.signal })).rejects.toThrow(
      /abort/i,
    );
    await vi.waitFor(() => expect(handlerSignal.aborted).toBe(true));
    expect(seen).toEqual([1, 2]);
  });

  test("a write that lands after its deadline is outcome unknown, and never overlaps its retry", async () => {
    const log = [];
    const run = async () => {
      log.push("start");
      await setTimeout(200);
      log.push("commit");
    };
    const { call } = await serve([tool("save", run, { effect: "write", timeoutMs: 50 })], {
      concurrency: 1,
    });
    const error = errorOf(await call("save"));
    expect(error).toMatchObject({
      code: "TOOL_FAILURE",
      retryable: false,
      message: expect.stringContaining("outcome unknown"),
    });
    await call("save");
    await vi.waitFor(() => expect(log).toEqual(["start", "commit", "start", "commit"]));
  });

  test("a handler that never settles gets a timely error, and other calls work", async () => {
    const { call } = await serve([tool("hang", () => new Promise(() => {})), find], {
      concurrency: 1,
      timeoutMs: 30,
    });
    expect(errorOf(await call("hang"))).toMatchObject({
      retryable: true,
      message: expect.stringContaining("timed out after 30ms"),
    });
    expect(texts(await call("find", { count: 0 }))).toEqual(["[]"]);
  });

  test("read_result and tools that only wait take no slot", async () => {
    let release;
    const held = new Promise((resolve) => (release = resolve));
    const tools = [tool("hold", () => held), tool("wait", () => "woke", { waits: true }), find];
    const { call } = await serve(tools, { concurrency: 1, maxQueue: 0 });
    const holding = call("hold");
    expect(errorOf(await call("find", { count: 1 })).code).toBe("BUSY");
    expect(texts(await call("wait"))).toEqual(["woke"]);
    expect(errorOf(await call("read_result", { id: "x" })).code).toBe("NOT_FOUND");
    release();
    await holding;
  });

  test.each(["flat", "union"])(
    "structured results pass the client's check of the %s schema",
    async (schemaStyle) => {
      const big = tool("big", () => reply({ id: 2n ** 64n, none: null }, { notes: ["Careful."] }));
      const { tools, call } = await serve([find, notes, big], { structured: true, schemaStyle });
      expect(tools.every(({ outputSchema }) => outputSchema.properties.response)).toBe(true);

      const cut = await call("find", { count: 5000, stats_first: true, max_output_bytes: 2000 });
      const { data, stats, truncated } = cut.structuredContent.response;
      expect([bytesOf(cut) <= 2000, JSON.parse(texts(cut)[0])]).toEqual([
        true,
        cut.structuredContent,
      ]);
      expect([stats.count, truncated.shown, truncated.total]).toEqual([5000, data.length, 5000]);
      const next = await call("read_result", truncated.next);
      expect(next.structuredContent.response.data[0].id).toBe(data.length);

      const failed = await call("notes", { action: "remove", id: "7" });
      expect(failed).toMatchObject({
        isError: true,
        structuredContent: { response: { success: false, error: { code: "NOT_FOUND" } } },
      });

      const exact = await call("big");
      expect(texts(exact)[0]).toContain('"id":18446744073709551616,');
      expect(exact.structuredContent.response).toMatchObject({
        data: { id: "18446744073709551616" },
        notes: { length: 2 },
      });
    },
  );
});

test("a tool can be called with no server", async () => {
  expect(await find.call({ count: 1 })).toEqual(rows(1));
  expect(await notes.call("get", { id: "1" })).toEqual({ id: "1" });
  await expect(find.call({ count: "many" })).rejects.toMatchObject({ code: "VALIDATION_ERROR" });
});

test.each([
  [{ name: "two words" }, /no tool name/],
  [{ effect: "delete" }, /needs an effect/],
  [{ input: { query: z.string() } }, /z\.object/],
  [{ timeoutMs: 0 }, /above 0/],
  [{ run: undefined }, /run function/],
])("a mistaken definition fails at once: %#", (settings, message) => {
  expect(() => tool("ok", () => 1, settings)).toThrow(message);
});
