import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { type } from "arktype";
import fc from "fast-check";
import * as v from "valibot";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { z as z3 } from "zod3";
import { longText } from "../../../test/arbitraries.js";
import { bytesOf, callsIn, errorOf, noticeOf, SEED, texts } from "../../../test/helpers.js";
import { action, defineTool } from "../src/index.js";
import { HOSTS, serve, tool } from "./hosts.js";

const SCHEMAS = {
  "zod 4": z.object({ n: z.number().min(1), tags: z.array(z.string()).optional() }),
  "zod 3": z3.object({ n: z3.number().min(1), tags: z3.array(z3.string()).optional() }),
  Valibot: toStandardJsonSchema(
    v.object({ n: v.pipe(v.number(), v.minValue(1)), tags: v.optional(v.array(v.string())) }),
  ),
  ArkType: type({ n: "number >= 1", "tags?": "string[]" }),
  "JSON Schema": {
    type: "object",
    properties: {
      n: { type: "number", minimum: 1 },
      tags: { type: "array", items: { $ref: "#/$defs/tag" } },
    },
    required: ["n"],
    $defs: { tag: { type: "string" } },
  },
};

describe.each(Object.entries(SCHEMAS))("%s", (_, input) => {
  const jobs = { echo: action({ effect: "read", input, run: (args) => args }) };
  const tools = [
    tool("echo", (args) => args, { input, output: input }),
    defineTool({ name: "jobs", description: "", actions: jobs, format: "json" }),
  ];

  test.each(HOSTS.slice(0, 4))("is listed, repaired and checked on %s", async (host) => {
    const { listed, call } = await serve(tools, { host });
    const properties = { n: { type: "number", minimum: 1 }, tags: { items: { type: "string" } } };
    expect(listed[0].inputSchema).toMatchObject({ properties, required: ["n"] });
    expect(listed[1].inputSchema.properties.request).toMatchObject({ properties });
    expect((await call("echo", { n: "2", tags: "a" })).structuredContent).toEqual({
      n: 2,
      tags: ["a"],
    });
    expect(texts(await call("jobs", { action: "echo", n: "2" }))).toEqual(['{"n":2}']);
    for (const [name, args] of [
      ["echo", {}],
      ["jobs", { action: "echo" }],
    ]) {
      expect(errorOf(await call(name, { ...args, n: 0 })).message).toMatch(
        /^Invalid arguments\. (request\.)?n: /,
      );
      expect(errorOf(await call(name, { ...args, n: 1, tgas: [] })).message).toContain(
        "Unknown argument",
      );
    }
  });
});

test.each([
  [v.object({}), "toStandardJsonSchema"],
  [{ type: z.string() }, "no schema"],
])("a schema that cannot be listed is refused at once", (input, advice) => {
  expect(() => tool("a", () => 1, { input })).toThrow(advice);
});

describe("a typed output", () => {
  const Row = z.object({ id: z.int(), text: z.string().min(1), tags: z.array(z.string()).min(1) });
  const output = z.object({ title: z.string(), rows: z.array(Row).min(1) });
  const rowsOf = (count) =>
    Array.from({ length: count }, (_, id) => ({ id, text: "row", tags: ["a"] }));

  test.each(HOSTS)("on %s says in both channels that it was cut, and pages on", async (host) => {
    const { call } = await serve(
      [tool("list", () => ({ title: "All", rows: rowsOf(4000) }), { output })],
      { host },
    );
    const first = await call("list");
    const { rows, truncated } = first.structuredContent;
    expect([JSON.parse(texts(first)[0]), callsIn(first)]).toEqual([
      first.structuredContent,
      [truncated.next],
    ]);
    expect(JSON.parse(texts(await call("read_result", truncated.next))[0]).rows[0].id).toBe(
      rows.length,
    );
  });

  // The client checks each result against the listed schema, and throws if it does not fit.
  test("satisfies its listing and its budget, however it is cut", async () => {
    const run = vi.fn();
    const { call } = await serve([tool("list", run, { output })]);
    const text = longText.map((long) => `x${long}`);
    const row = fc.record({ id: fc.nat(), text, tags: fc.array(text, { minLength: 1 }) });
    const value = fc.record({ title: text, rows: fc.array(row, { minLength: 1 }) });
    const property = fc.asyncProperty(
      value,
      fc.integer({ min: 2500, max: 9000 }),
      async (data, max_output_bytes) => {
        run.mockReturnValue(data);
        const result = await call("list", { max_output_bytes });
        expect([result.isError, bytesOf(result) <= max_output_bytes]).toEqual([undefined, true]);
        if (!noticeOf(result)) expect(result.structuredContent).toEqual(data);
      },
    );
    await fc.assert(property, { seed: SEED, numRuns: 60 });
  });

  test("may hold a tuple, and a map that loses entries", async () => {
    const schema = z.object({
      pair: z.tuple([z.int(), z.string()]),
      map: z.record(z.string(), z.int()),
    });
    const map = Object.fromEntries(rowsOf(9000).map(({ id }) => [`key${id}`, id]));
    const { call } = await serve([
      tool("list", () => ({ pair: [1, "a"], map }), { output: schema }),
    ]);
    expect((await call("list")).structuredContent).toMatchObject({
      pair: [1, "a"],
      map: { key200: 200 },
      truncated: {},
    });
  });

  test("is checked, and takes no filter", async () => {
    const run = vi.fn(() => ({ title: 1, rows: [] }));
    const { call } = await serve([tool("list", run, { output })]);
    expect(errorOf(await call("list", { jq_filter: "length" })).suggestion).toContain(
      "read_result",
    );
    expect(run).not.toHaveBeenCalled();
    expect(errorOf(await call("list")).message).toMatch(/bad_response.*title: expected string/);
  });
});
