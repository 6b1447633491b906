// Whatever a server sends, each request gets one answer that the SDK's client accepts.
import { json as readJson } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { JSONRPCMessageSchema } from "@modelcontextprotocol/sdk/types.js";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { errorOf, SEED, texts } from "../../../test/helpers.js";
import { listen, startRelay } from "./in-process.js";
import { until } from "./raw-proxy.js";

const PUPPET = {
  command: process.execPath,
  args: [fileURLToPath(new URL("fixtures/puppet-server.mjs", import.meta.url))],
};
const NEWER = { "io.modelcontextprotocol/protocolVersion": "2026-07-28" };
const RESULT = { content: [{ type: "text", text: "the answer" }] };
const NOTICE = JSON.stringify({ jsonrpc: "2.0", method: "notifications/message" });
const rpc = (fields) => JSON.stringify({ jsonrpc: "2.0", ...fields });

// Ways to write a reply that holds the result.
const READABLE = [
  (id) => rpc({ id, result: RESULT }),
  (id) => JSON.stringify({ id, result: RESULT }),
  (id) => JSON.stringify({ result: RESULT, error: null, id, jsonrpc: "1.0" }),
  (id) => rpc({ id, result: RESULT, error: null }),
  (id) => rpc({ id, result: RESULT, took: 3 }),
  (id) => rpc({ id, result: RESULT, method: "tools/call" }),
  (id) => rpc({ id, result: { ...RESULT, _meta: null } }),
  (id) => rpc({ id: String(id), result: RESULT }),
  (id) => `[${rpc({ id, result: RESULT })}]`,
];
const BROKEN = [
  (id) => rpc({ id }),
  (id) => rpc({ id, result: null }),
  (id) => rpc({ id, result: "ok" }),
  (id) => rpc({ id, error: "It broke." }),
  (id) => rpc({ id, error: { code: "E1" } }),
  (id) => rpc({ id, result: RESULT }).slice(0, -9),
  (id) => `{"id":${id},"result":{"value":NaN}}`,
];
const replies = fc.record({
  write: fc.constantFrom(...READABLE, ...BROKEN),
  before: fc.constantFrom("", "loading... ", NOTICE, rpc({ id: "nobody", result: {} })),
  after: fc.constantFrom("", " done", NOTICE),
  twice: fc.boolean(),
});

function textOf({ write, before, after, twice }, id) {
  // A print would hide the bracket that opens a batch.
  const [head, tail] = write(id).startsWith("{") ? [before, after] : ["", ""];
  return (head + write(id) + tail).repeat(twice ? 2 : 1);
}

function expectOneAnswerEach({ messages }, samples) {
  const answers = messages.filter((message) => message.method === undefined);
  expect(answers.map(({ id }) => id).toSorted((a, b) => a - b)).toEqual(samples.map((_, id) => id));
  for (const message of messages) JSONRPCMessageSchema.parse(message);
  for (const { id, result } of answers) {
    const got = result.isError ? errorOf(result).code : texts(result)[0];
    expect([id, got]).toEqual([
      id,
      READABLE.includes(samples[id].write) ? "the answer" : "TOOL_FAILURE",
    ]);
  }
}

/** An HTTP server that lists `tools`, and leaves every other POST to `answer`. */
async function httpServer(answer, { tools = () => [], get } = {}) {
  const { url } = await listen(async (request, response) => {
    if (request.method !== "POST") return get ? get(response) : response.writeHead(405).end();
    const message = await readJson(request);
    if (message.id === undefined) return response.writeHead(202).end();
    if (message.method !== "tools/list") return answer(message, response, request);
    return response.end(rpc({ id: message.id, result: { tools: tools() } }));
  });
  return startRelay({ url });
}
const openStream = (response) => response.writeHead(200, { "content-type": "text/event-stream" });

test("on stdio", async () => {
  const proxy = startRelay(PUPPET);
  const samples = fc.sample(replies, { seed: SEED, numRuns: 200 });
  const argumentsOf = (sample, id) => ({ write: `${textOf(sample, id)}\n` });
  await Promise.all(
    samples.map((sample, id) =>
      proxy.ask("tools/call", { name: "t", arguments: argumentsOf(sample, id) }, id),
    ),
  );
  expectOneAnswerEach(proxy, samples);
});

test("over HTTP, in a body or in a stream that stays open", async () => {
  const framing = fc.record({
    lineEnd: fc.constantFrom(undefined, "\n", "\r\n", "\r"),
    bom: fc.constantFrom("", "\uFEFF"),
  });
  const samples = fc
    .sample(fc.tuple(replies, framing), { seed: SEED, numRuns: 150 })
    .map(([reply, frame]) => ({ ...reply, ...frame }));
  const proxy = await httpServer(({ id }, response) => {
    const { lineEnd, bom } = samples[id];
    const text = textOf(samples[id], id);
    if (!lineEnd) return response.end(bom + text);
    return openStream(response).write(`${bom}data: ${text}${lineEnd}${lineEnd}`);
  });
  await Promise.all(samples.map((_, id) => proxy.ask("tools/call", { name: "t" }, id)));
  expectOneAnswerEach(proxy, samples);
});

test("a request that the server could not read is answered with that error", async () => {
  const error = { code: -32700, message: "Parse error" };
  const write = `${rpc({ id: null, error })}\n`;
  const answer = await startRelay(PUPPET).ask("prompts/get", { arguments: { write } });
  expect(answer).toEqual({ jsonrpc: "2.0", id: 1, error });
});

test("that error goes to the request which is left over, and a debug print fails nothing", async () => {
  const { ask } = startRelay(PUPPET);
  const error = { code: -32700, message: "Parse error" };
  const good = rpc({ id: 2, result: RESULT });
  const writes = [`${rpc({ id: null, error })}\n`, `sending ${good.slice(0, 50)}...\n${good}\n`];
  const answers = await Promise.all(
    writes.map((write) => ask("prompts/get", { arguments: { write } })),
  );
  expect(answers).toMatchObject([{ error }, { result: RESULT }]);
});

test("a stream that is always empty is given up", async () => {
  const empty = (response) => openStream(response).end("retry: 0\nid: 1\ndata: \n\n");
  const { ask } = await httpServer((_, response) => empty(response), { get: empty });
  expect(errorOf((await ask("tools/call", { name: "t" })).result).message).toContain(
    "without an answer",
  );
});

describe("a refusal over HTTP", () => {
  test("in a session is told from the session's end", async () => {
    let isExpired = false;
    const error = { code: -32002, message: "Resource not found" };
    const { ask } = await httpServer(({ id, method }, response) => {
      if (isExpired) return response.writeHead(method === "initialize" ? 401 : 404).end();
      if (method === "resources/read") return response.writeHead(404).end(rpc({ id, error }));
      return response.writeHead(200, { "mcp-session-id": "s" }).end(rpc({ id, result: {} }));
    });
    await ask("initialize");
    expect((await ask("resources/read")).error).toEqual(error);
    isExpired = true;
    expect(errorOf((await ask("tools/call", { name: "t" })).result).code).toBe("UNAUTHENTICATED");
  });

  test("is never an incident, whatever its status and body", async () => {
    const bodies = [
      () => "",
      () => "<h1>No</h1>",
      (id) => rpc({ id, error: { code: -32603, message: "No" } }),
    ];
    const proxy = await httpServer(({ id, params: { arguments: given } }, response) =>
      response.writeHead(given.status, { "retry-after": "2" }).end(bodies[given.body](id)),
    );
    const statuses = [307, 400, 401, 402, 403, 404, 405, 408, 409, 413, 415, 422, 429, 451, 503];
    for (const status of statuses) {
      for (const body of bodies.keys()) {
        const { result, error } = await proxy.ask("tools/call", {
          name: "t",
          arguments: { status, body },
        });
        expect((error ?? errorOf(result)).message).toContain(`HTTP ${status}`);
      }
    }
    expect(await proxy.incidents()).toEqual([]);
    await proxy.ask("tools/call", { name: "t", arguments: { status: 502, body: 0 } });
    expect(await proxy.incidents()).toHaveLength(1);
  });

  test.each([
    [429, { "retry-after": "7" }, { code: "BUSY", retryable: true, retryAfterMs: 7000 }],
    [403, {}, { code: "PERMISSION_DENIED", retryable: false }],
    [
      401,
      { "www-authenticate": 'Bearer scope="files"' },
      { code: "UNAUTHENTICATED", message: expect.stringContaining('Bearer scope="files"') },
    ],
  ])("with %i says what to do", async (status, headers, expected) => {
    const { ask } = await httpServer((_, response) => response.writeHead(status, headers).end());
    expect(errorOf((await ask("tools/call", { name: "t" })).result)).toMatchObject(expected);
    expect((await ask("server/discover")).error).toMatchObject({ code: -32000, data: expected });
  });

  test("of the revision reaches the client, though it names no request", async () => {
    const error = { code: -32022, message: "Unsupported", data: { supported: ["2027-01-01"] } };
    const { ask } = await httpServer((_, response) =>
      response.writeHead(400).end(rpc({ id: null, error })),
    );
    expect(await ask("server/discover", { _meta: NEWER })).toEqual({
      jsonrpc: "2.0",
      id: 1,
      error,
    });
  });

  test("of every session ends after one more try", async () => {
    let calls = 0;
    const { ask, incidents } = await httpServer(({ id, method }, response) => {
      if (method === "initialize") {
        return response.writeHead(200, { "mcp-session-id": "s" }).end(rpc({ id, result: {} }));
      }
      calls++;
      return response.writeHead(404).end();
    });
    await ask("initialize");
    expect(errorOf((await ask("tools/call", { name: "t" })).result).code).toBe("UNAVAILABLE");
    expect([calls, await incidents()]).toEqual([2, []]);
  });
});

describe("routing headers", () => {
  const toolWith = (name, properties) => ({ name, inputSchema: { type: "object", properties } });
  const routed = (header, type = "string") => ({ type, "x-mcp-header": header });

  test("a tool that declares them wrongly is left out in the revision that sends them", async () => {
    const tools = () => [
      toolWith("good", { a: routed("A"), b: { properties: { c: routed("C", "integer") } } }),
      toolWith("spaced", { a: routed("A B") }),
      toolWith("twice", { a: routed("A"), b: routed("a") }),
      toolWith("object", { a: routed("A", "object") }),
      toolWith("item", { a: { type: "array", items: routed("A") } }),
    ];
    const { ask, logged } = await httpServer(() => {}, { tools });
    const names = async (params) =>
      (await ask("tools/list", params)).result.tools.map(({ name }) => name);
    expect(await names({ _meta: NEWER })).toEqual(["good", "read_result"]);
    expect(logged).toContain(
      'sluice: the tool "spaced" is left out: x-mcp-header "A B" is no header name.',
    );
    expect(await names({})).toHaveLength(6);
  });

  test("are learnt again when the server says that they do not match", async () => {
    let header = "Old";
    const { ask } = await httpServer(
      ({ id }, response, { headers }) =>
        headers[`mcp-param-${header.toLowerCase()}`] === "x"
          ? response.end(rpc({ id, result: RESULT }))
          : response.writeHead(400).end(rpc({ id, error: { code: -32020, message: "Mismatch" } })),
      { tools: () => [toolWith("t", { a: routed(header) })] },
    );
    await ask("tools/list", { _meta: NEWER });
    header = "New";
    const call = (a) => ask("tools/call", { name: "t", arguments: { a }, _meta: NEWER });
    expect((await call("x")).result).toEqual(RESULT);
    expect((await call("y")).error.code).toBe(-32020);
  });
});

test("the stream of notifications is opened again after a 503, and never in a rush", async () => {
  const opened = [];
  const get = (response) =>
    opened.push(performance.now()) === 1
      ? response.writeHead(503).end()
      : openStream(response).end(`retry: 0\ndata: ${NOTICE}\n\n`);
  const { send, messages } = await httpServer(() => {}, { get });
  send({ method: "notifications/initialized" });
  await until(() => expect(messages.length).toBeGreaterThan(2));
  expect(opened[3] - opened[1]).toBeGreaterThan(450);
});

test("a client that stops reading holds the server back, and then gets everything", async () => {
  const { output, send, messages, logged } = startRelay(PUPPET);
  output.pause();
  const write = `${rpc({ method: "notifications/message", params: { data: "x".repeat(1e6) } })}\n`;
  send({ method: "flood", params: { arguments: { write, times: 40 } } });
  await until(() => expect(logged.length).toBeGreaterThan(7));
  await delay(500);
  expect(logged.length).toBeLessThan(15);
  output.resume();
  await until(() => expect(messages.length).toBe(40));
});

test.each([
  ["a cursor", { "": { tools: [{ name: "b" }] } }, ["a", "b", "read_result"]],
  ["the end", {}, ["a", "read_result"]],
])("an empty nextCursor may be %s", async (_, pages, expected) => {
  const first = { tools: [{ name: "a" }], nextCursor: "" };
  const { url } = await listen(async (request, response) => {
    const { id, params } = await readJson(request);
    response.end(rpc({ id, result: pages[params.cursor] ?? first }));
  });
  const { ask } = startRelay({ url });
  const asked = [{}, ...Object.keys(pages).map((cursor) => ({ cursor }))];
  const listed = await Promise.all(asked.map((params) => ask("tools/list", params)));
  expect(listed.flatMap(({ result }) => result.tools.map(({ name }) => name))).toEqual(expected);
});
