import { once } from "node:events";
import { createServer } from "node:http";
import { PassThrough } from "node:stream";
import { Client as Client2 } from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { McpServer as McpServer2 } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod3";
import { bytesOf, callsIn, connect, errorOf, noticeOf, texts } from "../../../test/helpers.js";
import { withOutputControl } from "../src/index.js";
import { wholeText } from "./follow.js";

const say = (...parts) => ({ content: parts.map((text) => ({ type: "text", text })) });
const rows = (count) => Array.from({ length: count }, (_, id) => ({ id, name: `event ${id}` }));
const IMAGE = { type: "image", mimeType: "image/png", data: "iVBO".repeat(125_000) };
const LOG = "a line of the log\n".repeat(20_000);
const eventsSchema = { events: z.array(z.object({ id: z.number(), name: z.string() })) };

/** Twenty tools, written with no knowledge of Sluice. */
function plainServer(onWrite = () => {}) {
  const server = new McpServer({ name: "plain", version: "0" });
  const add = (name, config, handler) => server.registerTool(name, config, handler);
  const both = (structuredContent, text = JSON.stringify(structuredContent)) => ({
    ...say(text),
    structuredContent,
  });

  add("no_arguments", {}, () => say(JSON.stringify(rows(5000))));
  add("empty_shape", { inputSchema: {} }, () => say(LOG));
  add("list", { inputSchema: { count: z.number() } }, ({ count }) =>
    say(JSON.stringify(rows(count), null, 2)),
  );
  add("strict", { inputSchema: z.object({ n: z.number().optional() }).strict() }, (args) =>
    say(JSON.stringify(args)),
  );
  add("own_format", { inputSchema: { output_format: z.enum(["pdf"]) } }, (args) =>
    say(JSON.stringify(args)),
  );
  add("both_channels", { outputSchema: eventsSchema }, () => both({ events: rows(5000) }));
  add("closed_output", { outputSchema: { text: z.string() } }, () =>
    both({ text: "x ".repeat(2500) }, "x ".repeat(2500)),
  );
  add("small_structured", { outputSchema: eventsSchema }, () => both({ events: rows(2) }));
  add("summary_and_data", { outputSchema: eventsSchema }, () =>
    both({ events: rows(5000) }, "Found 5000 events."),
  );
  add("body_and_metadata", { outputSchema: { path: z.string() } }, () =>
    both({ path: "/var/app.log" }, LOG),
  );
  add("image", {}, () => ({ content: [IMAGE] }));
  add("image_and_log", {}, () => ({ content: [IMAGE, ...say(LOG).content] }));
  add("prose_and_json", {}, () => say("Here they are:", JSON.stringify(rows(5000))));
  add("block_per_row", {}, () => say(...rows(3000).map((row) => JSON.stringify(row))));
  add("resource", {}, () => ({
    content: [{ type: "resource", resource: { uri: "file:///a.log", text: LOG } }],
  }));
  add("huge_error", {}, () => ({ ...say(LOG), isError: true }));
  add("throws", {}, () => Promise.reject(new Error("It broke.")));
  add("nothing", {}, () => ({ content: [] }));
  add("write", { inputSchema: {} }, () => {
    onWrite();
    return say('{"saved":true}');
  });
  add("progress", {}, async ({ sendNotification, _meta }) => {
    await sendNotification({ method: "notifications/progress", params: { ..._meta, progress: 1 } });
    return say("done");
  });
  return server;
}

const wrapped = (server = plainServer(), options = {}) =>
  connect(server, (transport) => withOutputControl(transport, options));

test("every tool lists the parameters and keeps its own, and read_result is added", async () => {
  const { tools } = await wrapped();
  const before = (await connect(plainServer())).tools;
  expect(before).toHaveLength(20);
  expect(tools.map((tool) => tool.name)).toEqual([
    ...before.map((tool) => tool.name),
    "read_result",
  ]);
  for (const [index, { inputSchema }] of before.entries()) {
    expect(tools[index].inputSchema).toMatchObject(inputSchema);
    expect(tools[index].inputSchema.properties).toHaveProperty("jq_filter");
    expect(tools[index].outputSchema).toBeUndefined();
  }
});

test("every result is within budget in both channels, and the client accepts it", async () => {
  const { tools, call } = await wrapped();
  for (const { name } of tools.slice(0, -1)) {
    for (const max_output_bytes of [undefined, 512]) {
      const result = await call(name, {
        ...(name === "list" && { count: 9000 }),
        max_output_bytes,
      });
      const size = Math.max(bytesOf(result), JSON.stringify(result.structuredContent ?? "").length);
      expect(size, name).toBeLessThanOrEqual(max_output_bytes ?? 51_200);
      expect(Boolean(result.isError), name).toBe(
        ["huge_error", "throws", "own_format"].includes(name),
      );
    }
  }
});

test("a result within budget passes unchanged", async () => {
  const [direct, through] = [await connect(plainServer()), await wrapped()];
  for (const [name, args] of [
    ["list", { count: 3 }],
    ["small_structured"],
    ["image"],
    ["nothing"],
    ["throws"],
  ]) {
    expect(await through.call(name, args)).toEqual(await direct.call(name, args));
  }
});

test.each([300, 340, 380, 450, 600, 900])(
  "an indented JSON file of %i rows comes as its bytes, or with a notice that leads to them",
  async (count) => {
    const file = `${JSON.stringify(rows(count), null, 2).replace('"id": 1,', '"id": 1.10,')}\n`;
    const server = plainServer();
    server.registerTool("read_file", { outputSchema: { content: z.string() } }, () => ({
      ...say(file),
      structuredContent: { content: file },
    }));
    const { call } = await wrapped(server);
    const result = await call("read_file");
    const { id } = callsIn(result).at(-1) ?? {};
    const first = id ? await call("read_result", { id, output_format: "text" }) : result;
    expect(await wholeText(first, (args) => call("read_result", args))).toBe(file);
  },
);

test.each([
  ["no_arguments", "length", "5000"],
  ["both_channels", ".events | length", "5000"],
  ["summary_and_data", ".events | length", "5000"],
  ["prose_and_json", "length", "5000"],
  ["block_per_row", "length", "3000"],
  ["strict", "keys", "[]"],
  ["nothing", "length", "0"],
])("jq works on %s, which never declared it", async (name, jq_filter, answer) => {
  const { call } = await wrapped();
  expect(texts(await call(name, { jq_filter }))[0]).toBe(answer);
});

test("a tool's own field of the same name wins", async () => {
  const { call } = await wrapped();
  expect(texts(await call("own_format", { output_format: "pdf" }))).toEqual([
    '{"output_format":"pdf"}',
  ]);
});

test("when channels differ, the one text channel holds both", async () => {
  const { call } = await wrapped();
  const result = await call("body_and_metadata");
  expect(result.structuredContent).toBeUndefined();
  expect(noticeOf(result)).toContain("/var/app.log");
  expect(await wholeText(result, (args) => call("read_result", args))).toBe(LOG);
  expect(noticeOf(await call("summary_and_data"))).toContain("Found 5000 events.");
});

test("an image passes untouched beside cut text", async () => {
  const result = await (await wrapped()).call("image_and_log");
  expect(result.content.filter((block) => block.type === "image")).toEqual([IMAGE]);
  expect(callsIn(result)).toHaveLength(1);
});

test("a cut resource keeps its name, short JSON beside prose is data, and no result hangs", async () => {
  const server = plainServer();
  const toJSON = () => JSON.parse("{");
  server.registerTool("short", {}, () => say("Found two of them", "[1,2]"));
  server.registerTool("unwritable", {}, () => ({
    content: [],
    structuredContent: { a: { toJSON } },
  }));
  const { call } = await wrapped(server);
  expect(noticeOf(await call("resource"))).toContain("file:///a.log starts at byte 0");
  expect(texts(await call("short", { jq_filter: "length" }))[0]).toBe("2");
  expect(errorOf(await call("unwritable")).code).toBe("OUTPUT_ERROR");
});

test("a bad parameter stops a write before it runs", async () => {
  const onWrite = vi.fn();
  const { call } = await wrapped(plainServer(onWrite));
  expect(errorOf(await call("write", { jq_filter: ".[" })).code).toBe("VALIDATION_ERROR");
  expect(onWrite).not.toHaveBeenCalled();
});

test("progress and cancellation still get through", async () => {
  const server = plainServer();
  const controller = new AbortController();
  const aborted = new Promise((resolve) => {
    server.registerTool("hang", {}, ({ signal }) => {
      signal.addEventListener("abort", () => resolve(true));
      controller.abort();
      return new Promise(() => {});
    });
  });
  const { call } = await wrapped(server);
  const onprogress = vi.fn();
  await call("progress", {}, { onprogress });
  expect(onprogress).toHaveBeenCalledWith({ progress: 1 });
  await expect(call("hang", {}, { signal: controller.signal })).rejects.toThrow(/abort/i);
  expect(await aborted).toBe(true);
});

test("a server's own read_result keeps its name, and notices name ours", async () => {
  const server = plainServer();
  const { call } = await wrapped(server);
  server.registerTool("read_result", {}, () => say("mine"));
  expect(texts(await call("read_result"))).toEqual(["mine"]);
  const result = await call("empty_shape");
  expect(noticeOf(result)).toContain("sluice_read_result {");
  expect(await wholeText(result, (args) => call("sluice_read_result", args))).toBe(LOG);
});

test("stateless HTTP, with a new server for each request, can page a result", async () => {
  const http = createServer((request, response) => {
    const transport = withOutputControl(
      new StreamableHTTPServerTransport({ sessionIdGenerator: undefined }),
    );
    void plainServer()
      .connect(transport)
      .then(() => transport.handleRequest(request, response));
  }).listen(0, "127.0.0.1");
  await once(http, "listening");
  const client = new Client({ name: "test", version: "0" });
  onTestFinished(() => client.close().then(() => http.close().closeAllConnections()));
  await client.connect(
    new StreamableHTTPClientTransport(new URL(`http://127.0.0.1:${http.address().port}`)),
  );

  const call = (name, args) => client.callTool({ name, arguments: args });
  expect(await wholeText(await call("empty_shape", {}), (args) => call("read_result", args))).toBe(
    LOG,
  );
  expect(texts(await call("own_format", { output_format: "pdf" }))).toEqual([
    '{"output_format":"pdf"}',
  ]);
});

test("an SDK 2.x server works on the 2026-07-28 revision", async () => {
  const [up, down] = [new PassThrough(), new PassThrough()];
  const create = () => {
    const server = new McpServer2({ name: "plain", version: "0" });
    server.registerTool("log", {}, () => say(LOG));
    return server;
  };
  serveStdio(create, { transport: withOutputControl(new StdioServerTransport(up, down)) });
  const client = new Client2(
    { name: "test", version: "0" },
    { versionNegotiation: { mode: { pin: "2026-07-28" } } },
  );
  onTestFinished(() => client.close());
  await client.connect(new StdioServerTransport(down, up));

  const call = (name, args) => client.callTool({ name, arguments: args });
  expect((await client.listTools()).tools.map((tool) => tool.name)).toEqual(["log", "read_result"]);
  expect(await wholeText(await call("log", {}), (args) => call("read_result", args))).toBe(LOG);
});
