import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { jsonValue, text } from "../../../test/arbitraries.js";
import { SEED } from "../../../test/helpers.js";
import { parseArguments, repairArguments, requestEnvelope, ToolError } from "../src/index.js";

const search = z.object({
  query: z.string(),
  limit: z.int().optional(),
  exact: z.boolean().optional(),
  parent: z.string().nullable().optional(),
  key: z.union([z.string(), z.number()]).optional(),
  ranges: z.array(z.object({ from: z.number(), label: z.string().optional() })).optional(),
});
const envelope = requestEnvelope({ search, ping: z.object({}) });
const parse = async (request) =>
  (await parseArguments(envelope, { request: { action: "search", query: "q", ...request } }))
    .request;
const refusal = (promise) =>
  promise.then(
    () => "accepted",
    (error) => error.toJSON(),
  );

test.each([
  [{ limit: "20" }, { limit: 20 }],
  [{ exact: "true" }, { exact: true }],
  [{ exact: "False" }, { exact: false }],
  [{ ranges: '[{"from":"1.5","label":null}]' }, { ranges: [{ from: 1.5 }] }],
  [{ ranges: ['{"from":2}'] }, { ranges: [{ from: 2 }] }],
  [{ limit: null, field_of_another_action: null }, {}],
  [{ parent: null }, { parent: null }],
  [
    { query: '{"a":1}', key: "20", parent: "null" },
    { query: '{"a":1}', key: "20", parent: "null" },
  ],
])("%j is read as %j", async (sent, meant) => {
  expect(await parse(sent)).toStrictEqual({ action: "search", query: "q", ...meant });
});

test("a missing wrapper is restored, and a client's own key is ignored", async () => {
  const args = { action: "search", query: "q", limit: "3", wait_for_previous: true };
  expect(await parseArguments(envelope, args)).toEqual({
    request: { action: "search", query: "q", limit: 3 },
  });
});

test("an empty string for an optional number is no argument, and never 0", async () => {
  expect(await parse({ limit: "" })).toEqual({ action: "search", query: "q" });
});

test.each([" ", "0x10", "12abc", "9007199254740993"])(
  "%j is not guessed to be a number",
  async (limit) => {
    expect((await refusal(parse({ limit }))).message).toContain("request.limit: expected number");
  },
);

test("an unknown key is refused at any depth, with the nearest name", async () => {
  expect(await refusal(parse({ limt: 3 }))).toMatchObject({
    code: "VALIDATION_ERROR",
    message: 'Unknown argument "request.limt".',
    suggestion: expect.stringContaining('Did you mean "limit"?'),
    retryable: false,
  });
  const nested = await refusal(parse({ ranges: [{ from: 1, Label: "x" }] }));
  expect(nested.message).toContain("request.ranges.0.Label");
  expect(nested.suggestion).toContain('"label"');
});

test("an unknown action names the known ones", async () => {
  const { message } = await refusal(parseArguments(envelope, { request: { action: "serch" } }));
  expect(message).toMatch(/request.action.*'search' \| 'ping'/);
});

test("an open object and a record keep their keys", async () => {
  const schema = z.looseObject({ counts: z.record(z.string(), z.int()) });
  expect(await parseArguments(schema, { counts: { a: "1" }, other: "2" })).toEqual({
    counts: { a: 1 },
    other: "2",
  });
});

test("repair alone works from any JSON Schema, and forwards unknown keys", () => {
  const schema = {
    type: "object",
    properties: { node: { $ref: "#/definitions/node" } },
    definitions: {
      node: {
        type: "object",
        properties: { size: { type: ["integer", "null"] }, next: { $ref: "#/definitions/node" } },
      },
    },
  };
  expect(repairArguments({ node: { next: '{"size":"4"}' }, extra: "1" }, schema)).toEqual({
    node: { next: { size: 4 } },
    extra: "1",
  });
});

test("valid arguments are never changed, and any others end in a ToolError", async () => {
  const valid = fc.record({
    query: text,
    key: fc.oneof(text, fc.integer()),
    parent: fc.option(text),
  });
  await fc.assert(
    fc.asyncProperty(valid, jsonValue(), async (request, junk) => {
      expect(await parse(request)).toEqual({ action: "search", ...request });
      for (const args of [junk, { request: junk }, { request: { action: junk, ranges: junk } }]) {
        await expect(parseArguments(envelope, args)).rejects.toBeInstanceOf(ToolError);
      }
    }),
    { seed: SEED, numRuns: 300 },
  );
});

test("a ToolError from another copy of the package is recognised", async () => {
  const { ToolError: OtherCopy } = await import("../../output/dist/index.js");
  class Missing extends ToolError {}
  expect(OtherCopy).not.toBe(ToolError);
  expect(new OtherCopy("A", "a")).toBeInstanceOf(ToolError);
  expect(new ToolError("A", "a") instanceof Missing).toBe(false);
  expect(new Error("a") instanceof ToolError).toBe(false);
});

test("a null that OpenAPI's nullable allows is kept", () => {
  const schema = { type: "object", properties: { owner: { type: "string", nullable: true } } };
  expect(repairArguments({ owner: null }, schema)).toEqual({ owner: null });
});

test("a declared alias stands for its field, unless the two disagree", async () => {
  const id = z.string().meta({ "x-aliases": ["noteId"] });
  const notes = requestEnvelope({ get: z.object({ id }), ping: z.object({}) });
  expect(await parseArguments(notes, { action: "get", noteId: 7 })).toEqual({
    request: { action: "get", id: "7" },
  });
  for (const [request, problem] of [
    [{ action: "get", id: "8" }, "the two differ"],
    [{ action: "ping" }, '"request.noteId"'],
  ]) {
    await expect(parseArguments(notes, { request: { ...request, noteId: "7" } })).rejects.toThrow(
      problem,
    );
  }
});
