import { createFileStore } from "@mcp-sluice/output";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { scratchFolder, tokensOf } from "../../../test/helpers.js";
import { idIn, readWith } from "./fixtures/script.mjs";
import { aiSdk, changingRows, langchain, openAiAgents, PIXEL, ROWS } from "./frameworks.js";

const NONE = z.strictObject({});
const FILE = Array.from({ length: 9000 }, (_, n) => `Line ${n} of the file says ${n * 7}.`).join(
  "\n",
);

async function mcpServer() {
  const server = new McpServer({ name: "test", version: "0" });
  const rows = { type: "text", text: JSON.stringify(ROWS) } as const;
  const image = { type: "image", data: PIXEL, mimeType: "image/png" } as const;
  server.registerTool("rows", { inputSchema: NONE }, () => ({ content: [rows] }));
  server.registerTool("shot", {}, () => ({ content: [rows, image] }));
  server.registerTool("fails", {}, () => ({
    content: [{ type: "text", text: "No such table." }],
    isError: true,
  }));
  const [clientSide, serverSide] = InMemoryTransport.createLinkedPair();
  await server.connect(serverSide);
  return clientSide;
}

describe.each(Object.entries({ aiSdk, openAiAgents, langchain }))("%s", (_, framework) => {
  const { wrap, unwrapped, tool, run } = framework;
  const rows = tool("rows", NONE, () => ROWS);
  const cutIn = async (tools) => idIn((await run(tools, [["rows"]])).results[0]);
  const countIn = async (tools, id) =>
    (await run(tools, [["read_result", { id, jq_filter: "length" }]])).results[0];

  test("the model reads a large result back, and the application gets all of it", async () => {
    const steps = [["rows"], readWith({ jq_filter: ".[4321].title" })];
    const { results, outcome } = await run(wrap([rows]), steps);
    expect(results[1]).toContain("Row 30247");
    expect(tokensOf(results.join("\n"))).toBeLessThan(2000);
    expect(framework.wholeValue(outcome)).toEqual(ROWS);
  });

  test.each([
    ["an object", () => ({ at: new Date(0), list: [1.5, null] })],
    ["a text", () => '{ "spaced":  1.10 }'],
    ["an empty list", () => []],
    ["nothing", () => undefined],
    ["a throw", () => Promise.reject(new Error("It broke."))],
  ])("%s reaches the model as it did", async (_, result) => {
    const tools = [tool("small", NONE, result)];
    const before = await run(unwrapped(tools), [["small"]]);
    const after = await run(wrap(tools), [["small", { jq_filter: null }]]);
    expect(after.results).toEqual(before.results);
  });

  test("a filter works on the first call, and the tool gets only its own parsed arguments", async () => {
    const find = vi.fn(({ from }) => ROWS.slice(from));
    const tools = wrap([tool("find", z.strictObject({ from: z.coerce.number() }), find)]);
    const { results } = await run(tools, [["find", { from: "10", jq_filter: "length" }]]);
    expect(results).toEqual(["4990"]);
    expect(find.mock.calls[0][0]).toEqual({ from: 10 });
  });

  test("bad arguments and a bad filter do not run the tool", async () => {
    const write = vi.fn();
    const tools = wrap([tool("write", z.object({ n: z.number() }), write)]);
    const { results } = await run(tools, [
      ["write", { n: "one" }],
      ["write", { n: 1, jq_filter: "map(" }],
    ]);
    expect(results).toEqual([
      expect.stringMatching(/invalid|An error occurred/i),
      expect.stringContaining("jq filter is invalid"),
    ]);
    expect(write).not.toHaveBeenCalled();
  });

  test("a huge thrown message is bounded, and the model can search all of it", async () => {
    const message = ROWS.map(({ title }) => `${title} was refused.`).join("\n");
    // OpenAI Agents shows a message only through this function.
    const more = { errorFunction: (_, error) => error.message };
    const tools = wrap([tool("broken", NONE, () => Promise.reject(new Error(message)), more)]);
    // LangChain adds advice of its own after an error.
    const search = (last) => readWith({ grep: "Row 30247 " })(last.replace(/\n Please fix.*$/, ""));
    const { results } = await run(tools, [["broken"], search]);
    expect(tokensOf(results[0])).toBeLessThan(8000);
    expect(results[0]).not.toContain("Row 30247 ");
    expect(results[1]).toContain("Row 30247 was refused.");
  });

  test("a filter does not hide an error", async () => {
    const tools = [tool("broken", NONE, () => Promise.reject(new Error("It broke.")))];
    const before = await run(unwrapped(tools), [["broken"]]);
    const after = await run(wrap(tools), [["broken", { jq_filter: "length" }]]);
    expect(after.results[0]).toContain(before.results[0]);
  });

  test("a tool keeps its own parameters and its name", async () => {
    const schema = z.object({ jq_filter: z.string(), output_format: z.string() });
    const args = { jq_filter: "map(", output_format: "pdf" };
    const tools = wrap([rows, tool("read_result", schema, (given) => given)]);
    const { results } = await run(tools, [
      ["read_result", args],
      ["rows"],
      (last) => ["sluice_read_result", { id: idIn(last), jq_filter: "length" }],
    ]);
    expect([JSON.parse(results[0]), results[2]]).toEqual([args, "5000"]);
  });

  test("beside strict tools every schema is strict, and null leaves a parameter out", async () => {
    const wrapped = wrap([rows]);
    const { tools } = await run(wrapped, []);
    expect(tools.map(({ name }) => name)).toEqual(["rows", "read_result"]);
    for (const { schema } of tools) {
      expect(schema.additionalProperties).toBe(false);
      expect(schema.required).toEqual(Object.keys(schema.properties));
      expect(schema.properties.jq_filter.anyOf).toEqual([{ type: "string" }, { type: "null" }]);
    }
    const { id: _id, ...optional } = tools[1].schema.properties;
    const nulls = Object.fromEntries(Object.keys(optional).map((name) => [name, null]));
    const steps = [["rows", { jq_filter: null }], readWith({ ...nulls, jq_filter: "length" })];
    expect((await run(wrapped, steps)).results[1]).toBe("5000");
  });

  test("options set the budget and leave tools alone, and a bad one is refused at once", async () => {
    const some = tool("some", NONE, () => ROWS.slice(0, 200));
    const tools = wrap([rows, some], { pass: ["ro*"], maxBytes: 2000 });
    const { results } = await run(tools, [["rows"], ["some"]]);
    expect(JSON.parse(results[0])).toEqual(ROWS);
    expect(results[1].length).toBeLessThanOrEqual(2000);
    expect(() => wrap([rows], { maxTokens: -1 })).toThrow("maxTokens");
  });

  test("an id works in a later run with the same tools, and with no others", async () => {
    const tools = wrap([rows]);
    const id = await cutIn(tools);
    expect(await countIn(tools, id)).toBe("5000");
    expect(await countIn(wrap([rows]), id)).toContain("NOT_FOUND");
  });

  test.each(["chat-1", undefined])(
    "a shared store serves the next request of %s",
    async (owner) => {
      const folder = scratchFolder();
      const request = (who) => wrap([rows], { store: createFileStore(folder), owner: who });
      const id = await cutIn(request(owner));
      expect(await countIn(request(owner), id)).toBe("5000");
      expect(await countIn(request("chat-2"), id)).toContain("NOT_FOUND");
    },
  );

  test.each(["chat-1", undefined])(
    "for the owner %s, an answer tells what changed within its run, and nothing of another run",
    async (owner) => {
      const tools = wrap([tool("rows", NONE, changingRows())], { owner });
      const [first, second] = (await run(tools, [["rows"], ["rows"]])).results;
      expect(second).toContain("secret-1");
      expect(second).toContain(idIn(first));
      const [next] = (await run(tools, [["rows"]])).results;
      expect(next).not.toContain("secret-2");
      expect(next).not.toContain(idIn(second));
    },
  );

  test("within a run, an id works with tools that were wrapped apart", async () => {
    const [own, other] = [wrap([rows]), wrap([], { readToolName: "read_other" })];
    const tools = Array.isArray(own) ? [...own, ...other] : { ...own, ...other };
    const read = (last) => ["read_other", { id: idIn(last), jq_filter: "length" }];
    expect((await run(tools, [["rows"], read])).results[1]).toBe("5000");
  });

  test("an option of the proxy is refused, and not ignored", () => {
    expect(() => wrap([rows], { exclude: ["rows"] })).toThrow("cannot honour exclude");
  });

  test("a part of a file is not written back, and another run learns nothing of it", async () => {
    const write = vi.fn(() => "Saved.");
    const tools = wrap([
      tool("read", z.object({ path: z.string() }), () => FILE),
      tool("write", z.object({ path: z.string(), text: z.string() }), write),
    ]);
    const writeBack = (text) => ["write", { path: "a.txt", text }];
    const { results } = await run(tools, [["read", { path: "a.txt" }], writeBack]);
    expect(results[1]).toContain("PARTIAL_COPY");
    expect(write).not.toHaveBeenCalled();
    expect((await run(tools, [writeBack(results[0])])).results).toEqual(["Saved."]);
  });

  test("cancelling the run reaches the tool", async () => {
    const controller = new AbortController();
    let seen;
    const slow = tool("slow", NONE, (_, signal) => {
      controller.abort();
      seen = signal.aborted;
      signal.throwIfAborted();
    });
    const running = run(wrap([slow]), [["slow", { jq_filter: "." }]], {
      signal: controller.signal,
    });
    await expect(running).rejects.toThrow(/abort/i);
    expect(seen).toBe(true);
  });

  test("MCP tools are bounded and filtered, and keep their images and errors", async () => {
    const { results, sent } = await run(wrap(await framework.mcpTools(await mcpServer())), [
      ["rows"],
      readWith({ jq_filter: "length" }),
      ["rows", { jq_filter: ".[1].n" }],
      ["fails", { jq_filter: "length" }],
      ["shot"],
    ]);
    expect(results.slice(1, 4)).toEqual(["5000", "1", expect.stringContaining("No such table.")]);
    expect(tokensOf(results[4])).toBeLessThan(2000);
    expect(JSON.stringify(sent)).toContain(PIXEL);
  });
});
