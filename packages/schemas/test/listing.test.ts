import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { McpServer as McpServer2 } from "@modelcontextprotocol/server";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { connect, errorOf, texts } from "../../../test/helpers.js";
import {
  advertise,
  parseArguments,
  requestEnvelope,
  responseEnvelope,
  ToolError,
  toJsonSchema,
} from "../src/index.js";

const UNPORTABLE = /"(oneOf|anyOf|allOf|const|\$ref|\$schema|\$defs|prefixItems)"|"type":\[/;

const actions = {
  get: z.object({ id: z.string().describe("Note id") }).describe("Read one note"),
  find: z.object({
    query: z.string(),
    limit: z.int().default(10),
    tags: z.array(z.string()).optional(),
  }),
  remove: z.object({ id: z.string(), limit: z.number().default(1) }),
};

test("an envelope is listed as one object whose fields name their actions", () => {
  expect(toJsonSchema(requestEnvelope(actions))).toEqual({
    type: "object",
    required: ["request"],
    properties: {
      request: {
        type: "object",
        required: ["action"],
        properties: {
          action: {
            type: "string",
            enum: ["get", "find", "remove"],
            description: "get: Read one note.",
          },
          id: { type: "string", description: "Note id. Required for get, remove." },
          query: { type: "string", description: "Required for find." },
          limit: {
            type: "number",
            description: "Default for find: 10. Default for remove: 1. For find, remove.",
          },
          tags: { type: "array", items: { type: "string" }, description: "For find." },
        },
      },
    },
  });
});

test("the union style lists a branch for each action", () => {
  const { oneOf } = toJsonSchema(requestEnvelope(actions), { style: "union" }).properties.request;
  expect(oneOf.map((branch) => branch.properties.action.const)).toEqual(["get", "find", "remove"]);
});

test("no zod construct leaves a keyword that a client chokes on", () => {
  const tree = z.object({
    name: z.string(),
    get children() {
      return z.array(tree);
    },
  });
  const listed = toJsonSchema(
    z.object({
      tree,
      json: z.json(),
      pair: z.tuple([z.number(), z.number()]),
      anything: z.array(z.unknown()),
      cell: z.union([z.string(), z.number(), z.null()]),
      maybe: z.string().nullable(),
      fixed: z.literal(3),
      both: z.intersection(z.object({ a: z.string() }), z.object({ b: z.string() })),
      named: z.object({ x: z.boolean() }).meta({ id: "Named" }),
      counts: z.record(z.string(), z.int()),
      when: z.iso.datetime(),
    }),
  );
  expect(JSON.stringify(listed)).not.toMatch(UNPORTABLE);
  expect(listed.properties).toMatchObject({
    tree: { properties: { children: { type: "array", items: { type: "object" } } } },
    pair: { type: "array", items: { type: "number" } },
    anything: { type: "array", items: {} },
    cell: { description: "One of: string, number. May be null." },
    maybe: { type: "string" },
    fixed: { type: "number", description: "One of: 3" },
    both: { required: ["a", "b"] },
    named: { properties: { x: { type: "boolean" } } },
    counts: { additionalProperties: { type: "integer" } },
  });
  expect(listed.properties.when).toEqual({ type: "string", format: "date-time" });
});

test.each([
  [{ a: z.object({ id: z.string() }), b: z.object({ id: z.number() }) }, /"id" different types/],
  [
    { a: z.object({ x: z.array(z.string()) }), b: z.object({ x: z.array(z.int()) }) },
    /"x" different/,
  ],
  [{ a: z.object({ action: z.string() }) }, /field named "action"/],
  [{ a: z.object({ at: z.date() }) }, /cannot send z.date/],
  [{ a: z.string() }, /must be a z.object/],
  [{}, /at least one action/],
])("a mistaken envelope is an error at definition: %#", (mistaken, message) => {
  expect(() => requestEnvelope(mistaken)).toThrow(message);
});

describe("a tool with many actions", () => {
  const many = (count, fields) =>
    requestEnvelope(
      Object.fromEntries(
        Array.from({ length: count }, (_, n) => [`action_${n}`, z.object(fields(n))]),
      ),
    );

  test("stays under 5,000 bytes flat where its union does not", () => {
    const envelope = many(30, (n) => ({
      sheet: z.string(),
      range: z.string(),
      [`option_${n}`]: z.string(),
    }));
    expect(JSON.stringify(toJsonSchema(envelope, { style: "union" })).length).toBeGreaterThan(5000);
    expect(JSON.stringify(toJsonSchema(envelope)).length).toBeLessThan(5000);
  });

  test("gets a warning when even the flat form is too large", () => {
    const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    advertise(many(80, (n) => ({ [`option_${n}`]: z.string() })));
    expect(warn).toHaveBeenCalledWith(expect.stringContaining("past 5000"), {
      code: "SLUICE_LARGE_SCHEMA",
    });
  });
});

describe.each([
  ["SDK 1.x", McpServer],
  ["SDK 2.x", McpServer2],
])("in a plain registerTool handler of %s", (_, Server) => {
  function serve(schema) {
    const server = new Server({ name: "plain", version: "0" });
    server.registerTool("echo", { inputSchema: advertise(schema) }, async (args) => {
      try {
        return {
          content: [{ type: "text", text: JSON.stringify(await parseArguments(schema, args)) }],
        };
      } catch (error) {
        if (error instanceof ToolError) return error.toResult();
        throw error;
      }
    });
    return connect(server);
  }

  test("a root union lists all its fields", async () => {
    const { tools } = await serve(
      z.discriminatedUnion("by", [
        z.object({ by: z.literal("id"), id: z.int() }),
        z.object({ by: z.literal("name"), name: z.string() }),
      ]),
    );
    expect(Object.keys(tools[0].inputSchema.properties)).toEqual(["by", "id", "name"]);
    expect(JSON.stringify(tools[0].inputSchema)).not.toMatch(UNPORTABLE);
  });

  test("a refined object lists its fields and is still enforced", async () => {
    const span = z
      .object({ from: z.int(), to: z.int() })
      .refine(({ from, to }) => from < to, "from must be before to");
    const flat = await serve(span);
    expect(Object.keys(flat.tools[0].inputSchema.properties)).toEqual(["from", "to"]);
    expect(errorOf(await flat.call("echo", { from: 2, to: 1 })).message).toContain(
      "from must be before to",
    );

    const wrapped = await serve(requestEnvelope({ span }));
    const result = await wrapped.call("echo", { request: { action: "span", from: 2, to: 1 } });
    expect(errorOf(result).message).toContain("from must be before to");
  });

  test("a request sent as a string is accepted", async () => {
    const { call } = await serve(requestEnvelope(actions));
    const result = await call("echo", { request: '{"action":"get","id":"1"}' });
    expect(texts(result)).toEqual(['{"request":{"action":"get","id":"1"}}']);
  });

  test("envelopes given straight to the SDK are listed flat, and both outcomes pass the client", async () => {
    const server = new Server({ name: "plain", version: "0" });
    const outputSchema = responseEnvelope({ note: z.string().nullable() });
    server.registerTool(
      "notes",
      { inputSchema: requestEnvelope(actions), outputSchema },
      ({ request }) => {
        const error = new ToolError("NOT_FOUND", "No such note.").toJSON();
        const response =
          request.id === "1" ? { success: true, note: null } : { success: false, error };
        return { content: [], structuredContent: { response } };
      },
    );
    const { tools, call } = await connect(server);
    expect(JSON.stringify(tools[0])).not.toMatch(UNPORTABLE);
    expect(tools[0].inputSchema).toEqual(toJsonSchema(requestEnvelope(actions)));

    const get = async (id) =>
      (await call("notes", { request: { action: "get", id } })).structuredContent;
    expect(await get("1")).toEqual({ response: { success: true, note: null } });
    expect((await get("2")).response.error.code).toBe("NOT_FOUND");
  });
});
