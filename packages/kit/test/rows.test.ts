import { execFileSync } from "node:child_process";
import { Readable } from "node:stream";
import { expect, test, vi } from "vitest";
import { callsIn, errorOf, texts } from "../../../test/helpers.js";
import { reply } from "../src/index.js";
import { serve, tool } from "./hosts.js";

function cursor(count, text = "") {
  const closed = vi.fn();
  async function* rows() {
    try {
      for (let n = 0; n < count; n++) yield { n, text };
    } finally {
      closed();
    }
  }
  return { rows, closed };
}

test("a filter sees every row, and a source that ends at the limit gets no note", async () => {
  const { call } = await serve([
    tool("list", () => reply(cursor(5000).rows(), { maxRows: 5000, showRows: 5 })),
  ]);
  expect(texts(await call("list", { jq_filter: "length" }))).toEqual(["5000"]);
});

test.each([
  ["the author's limit", 5000, ""],
  ["the size limit", undefined, "x".repeat(100_000)],
])("stopping at %s closes the source, and is said with every answer", async (_, maxRows, text) => {
  const { rows, closed } = cursor(Infinity, text);
  const { call } = await serve([tool("list", () => reply(rows(), { maxRows }))]);
  const first = await call("list");
  const count = await call("read_result", { id: callsIn(first).at(-1).id, jq_filter: "length" });
  for (const result of [first, count]) {
    expect(texts(result).at(-1)).toContain(`stopped after ${texts(count)[0]} rows`);
  }
  expect(closed).toHaveBeenCalled();
});

test("a timeout closes the source, whether it is busy or waiting", async () => {
  const { rows, closed } = cursor(Infinity);
  const stalled = {
    [Symbol.asyncIterator]: () => ({ next: () => new Promise(() => {}), return: closed }),
  };
  const { call } = await serve([tool("busy", rows), tool("stalled", () => stalled)], {
    timeoutMs: 30,
  });
  for (const name of ["busy", "stalled"]) {
    expect(errorOf(await call(name)).message).toContain("timed out");
  }
  await vi.waitFor(() => expect(closed).toHaveBeenCalledTimes(2));
});

test("a stream of bytes is refused", async () => {
  const { call } = await serve([tool("list", () => Readable.from([Buffer.from("a")]))]);
  expect(errorOf(await call("list")).message).toContain("stream of bytes");
});

test("endless rows of many small objects stop before they fill the heap", () => {
  const program = `
    import { defineTool } from ${JSON.stringify(new URL("../dist/index.js", import.meta.url))};
    async function* run() {
      for (;;) yield Array.from({ length: 100 }, () => ({}));
    }
    const tool = defineTool({ name: "rows", description: "Rows.", effect: "read", run });
    await tool.call({}, { onReply: ({ notes }) => console.log(notes[0]) });`;
  const args = ["--max-old-space-size=200", "--input-type=module", "--eval", program];
  expect(execFileSync(process.execPath, args, { encoding: "utf8" })).toMatch(/^Reading stopped/);
});

test("the rows before a source fails are kept, and marked in every answer", async () => {
  async function* rows() {
    yield* cursor(5000).rows();
    throw new Error("Page 40 is down.");
  }
  const list = tool("list", rows);
  const { call, sluice } = await serve([list, tool("move", rows, { effect: "write" })]);
  const first = await call("list");
  const count = await call("read_result", { id: callsIn(first).at(-1).id, jq_filter: "length" });
  expect(texts(count)[0]).toBe("5000");
  for (const result of [first, count]) expect(texts(result).at(-1)).toMatch(/Incomplete.*Page 40/);
  expect((await sluice.failures.status()).incidents).toHaveLength(1);
  expect(errorOf(await call("move")).code).toBe("TOOL_FAILURE");
  await expect(list.call()).rejects.toThrow("Page 40");
});
