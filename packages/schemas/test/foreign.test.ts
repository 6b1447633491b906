// Schemas that other servers list, and the calls that clients make of them.
import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { SEED } from "../../../test/helpers.js";
import { lintTools, parseArguments, portableSchema, repairArguments } from "../src/index.js";
import { lostFacts, validCalls } from "./oracle.js";

const object = (properties, more = {}) => ({ type: "object", properties, ...more });
const rulesOf = (inputSchema) => [
  ...new Set(lintTools([{ name: "t", inputSchema }]).map(({ rule }) => rule)),
];

const { node } = fc.letrec((again) => {
  const fields = fc.dictionary(fc.constantFrom("a", "b", "c"), again("node"), {
    minKeys: 1,
    noNullPrototype: true,
  });
  const openness = fc.constantFrom(
    {},
    { additionalProperties: true },
    { additionalProperties: false },
    { required: ["a"] },
  );
  const plain = fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(
      ...["string", "integer", "boolean", ["string", "null"]].map((type) => ({ type })),
      { enum: ["x", "y"] },
      { enum: [1, 2] },
      {},
    ),
    fc.tuple(fields, openness).map(([properties, more]) => object(properties, more)),
    again("node").map((items) => ({ type: "array", items })),
    fc.array(again("node"), { minLength: 2, maxLength: 3 }).map((anyOf) => ({ anyOf })),
  );
  return {
    node: fc
      .tuple(plain, fc.nat(999))
      .map(([schema, n]) => (n % 2 ? { ...schema, description: `Text ${n}.` } : schema)),
  };
});
const schemas = node.map((field) => object({ field }));

test("a call that a validator accepts is never changed", () => {
  fc.assert(
    fc.property(schemas, (schema) => {
      for (const call of validCalls(schema, 8)) {
        expect(repairArguments(structuredClone(call), schema)).toEqual(call);
      }
    }),
    { seed: SEED, numRuns: 150 },
  );
});

test("a flat listing loses no field, type, value or description, and is portable", () => {
  fc.assert(
    fc.property(schemas, (schema) => {
      const flat = portableSchema(schema);
      expect(lostFacts(schema, flat)).toEqual([]);
      expect(rulesOf(flat).filter((rule) => rule !== "large-schema")).toEqual([]);
    }),
    { seed: SEED, numRuns: 500 },
  );
});

const TOOL = object({
  id: { type: "string" },
  count: { type: "integer" },
  state: { enum: ["open"] },
  tags: { type: "array", items: { type: "string" } },
  ids: { type: "array", items: { type: "integer" } },
  patch: object({ size: { type: "integer" } }),
  "filter[name]": { type: "string" },
});

test.each([
  [{ id: "", count: "", state: "", tags: "" }, { id: "" }],
  [
    { id: 2003886907, tags: "kim", ids: "7" },
    { id: "2003886907", tags: ["kim"], ids: [7] },
  ],
  [{ id: 725653563933458433n }, { id: "725653563933458433" }],
  [{ filter_name_: "x" }, { "filter[name]": "x" }],
  [
    { count: "1", patch: { owner: null } },
    { count: 1, patch: { owner: null } },
  ],
  ...[
    { ids: "[725653563933458433]" },
    { patch: '{"size":725653563933458433}' },
    { id: 2 ** 60 },
    { id: 1.1 },
    { tags: '["torn' },
  ].map((call) => [call, call]),
])("%o is repaired to %o", (call, expected) => {
  expect(repairArguments(call, TOOL)).toEqual(expected);
});

test.each([
  [
    "invalid-argument-name",
    object({ "filter[name]": { type: "string" } }),
    { filter_name_: { type: "string", description: "Stands for filter[name]." } },
  ],
  [
    "gemini-keyword",
    object({ n: { type: "integer", exclusiveMinimum: 0, exclusiveMaximum: 9 } }),
    { n: { type: "integer", minimum: 1, maximum: 8 } },
  ],
  [
    "gemini-keyword",
    object({ url: { type: "string", format: "uri" } }),
    { url: { type: "string", description: "Format: uri" } },
  ],
  [
    "gemini-keyword",
    object({ n: { type: "integer", enum: [0, 1] } }),
    { n: { type: "integer", description: "One of: 0, 1" } },
  ],
  [
    "gemini-keyword",
    object({ who: { type: ["string", "null"] } }),
    { who: { type: "string", nullable: true, description: "May be null" } },
  ],
  [
    "invalid-keyword",
    object({ n: { type: "int", required: true, maximum: "5", description: null } }),
    { n: { type: "integer", maximum: 5 } },
  ],
  [
    "invalid-keyword",
    object({ n: { type: "integer", minimum: 0, exclusiveMinimum: true } }),
    { n: { type: "integer", minimum: 1 } },
  ],
])("the linter finds %s in %j, and the listing mends it", (rule, schema, properties) => {
  expect(rulesOf(schema)).toContain(rule);
  expect([portableSchema(schema).properties, rulesOf(portableSchema(schema))]).toEqual([
    properties,
    [],
  ]);
});

test("a field of a conditional branch is listed, with its condition", () => {
  const branch = (kind, field) =>
    JSON.parse(
      `{"if":{"properties":{"kind":{"const":"${kind}"}}},"then":{"properties":{"${field}":{"type":"string"}},"required":["${field}"]}}`,
    );
  const flat = portableSchema(
    object({ kind: { type: "string" } }, { allOf: [branch("file", "path"), branch("web", "url")] }),
  );
  expect(Object.keys(flat.properties)).toEqual(["kind", "path", "url"]);
  expect(flat.description).toBe('If kind is "file", give path. If kind is "web", give url.');
});

test.each([
  ["since", undefined],
  ["file", undefined],
  ["limt", "limit"],
  ["end_line", "endLine"],
  ["stats", "stats_only"],
])("the unknown argument %s suggests %s", async (key, expected) => {
  const input = z
    .object({ scope: z.string(), endLine: z.int(), limit: z.int(), stats_only: z.boolean() })
    .partial();
  const { suggestion } = await parseArguments(input, { [key]: 1 }).catch((error) => error);
  expect(/Did you mean "(.*?)"/.exec(suggestion)?.[1]).toBe(expected);
});

test("a tuple says what stands in each position", () => {
  const prefixItems = [{ type: "string", description: "Name" }, { type: "number" }];
  const { items } = portableSchema(object({ pair: { type: "array", prefixItems } })).properties
    .pair;
  expect(items.description).toContain("Item 1: string, Name. Item 2: number");
});
