import fc from "fast-check";
import { expect, test } from "vitest";
import { SEED } from "../../../test/helpers.js";
import { lintTools, portableSchema } from "../src/index.js";

const object = (properties) => ({ type: "object", properties });
const tool = (fields) => ({ name: "a", inputSchema: object({ n: { type: "number" } }), ...fields });
const withField = (x) => tool({ inputSchema: object({ x }) });
const rules = (tools) => lintTools(tools).map(({ rule }) => rule);

test.each([
  ["invalid-schema", tool({ inputSchema: undefined })],
  ["empty-schema", tool({ inputSchema: object({}) })],
  ["root-union", tool({ inputSchema: { type: "object", oneOf: [object({})] } })],
  ["nested-union", withField({ type: "array", items: { anyOf: [{ type: "string" }] } })],
  ["ref", withField({ $ref: "#" })],
  ["gemini-keyword", withField({ const: 1 })],
  ["gemini-keyword", withField({ type: ["string", "null"] })],
  ["gemini-keyword", withField({ type: "number", exclusiveMinimum: 0 })],
  ["gemini-keyword", withField({ type: "number", enum: [1, 2] })],
  ["invalid-keyword", withField({ type: "string", required: true })],
  ["invalid-argument-name", tool({ inputSchema: object({ "filter[name]": { type: "string" } }) })],
  ["boolean-schema", withField(true)],
  ["array-without-items", withField({ type: "array" })],
  [
    "draft-07-output",
    tool({ outputSchema: { $schema: "http://json-schema.org/draft-07/schema#" } }),
  ],
  ["large-schema", withField({ type: "string", description: "é".repeat(2500) })],
  ["invalid-name", tool({ name: "a".repeat(70) })],
  ["long-name", tool({ name: "a".repeat(50) })],
  ["long-description", tool({ description: "a".repeat(2049) })],
])("%s is found: %#", (rule, listed) => {
  expect(rules([listed])).toEqual([rule]);
});

test.each([
  ["gemini-keyword", { type: "string", enum: ["read", ""] }],
  ...["^(?!\\.)\\w+$", "(?<=a)b", "(a)\\1", "^[\\p{L}]+$", "(?i)a", "(?P<a>b)", "a("].map(
    (pattern) => ["unportable-pattern", { type: "string", pattern }],
  ),
  ["undeclared-required", { type: "array", items: { type: "object", required: ["name"] } }],
  ["undeclared-required", { ...object({ a: { type: "string" } }), required: ["a", "b"] }],
  ["wrong-type", { ...object({ a: { type: "string" } }), type: "string" }],
  ["wrong-type", { properties: { a: { type: "string" } } }],
  ["wrong-type", { items: { type: "string" } }],
  ["wrong-type", { enum: ["a", "b"] }],
  ["untyped-field", { pattern: "^a" }],
  ["untyped-field", { minimum: 1 }],
  ["untyped-field", { maxItems: 3 }],
])("%s is found and mended in %j", (rule, field) => {
  const listed = withField(field);
  expect(rules([listed])).toEqual([rule]);
  expect(rules([tool({ inputSchema: portableSchema(listed.inputSchema) })])).toEqual([]);
});

test("a field that takes any value is no finding, and is given no type that would narrow it", () => {
  const field = { description: "The body", default: "none" };
  expect(rules([withField(field)])).toEqual([]);
  expect(portableSchema(object({ x: field })).properties.x).toEqual(field);
});

test("a plain pattern is listed as it is, and any other in words", () => {
  const listed = (pattern) =>
    portableSchema(object({ x: { type: "string", pattern } })).properties.x;
  for (const pattern of ["^(?:a|b)\\d+$", "\\(?!", "[(?=]", "\\\\1"]) {
    expect(listed(pattern)).toEqual({ type: "string", pattern });
  }
  expect(listed("^(?!a)")).toEqual({ type: "string", description: "Matches /^(?!a)/" });
});

test("rules about the whole list", () => {
  const many = (length) => Array.from({ length }, (_, n) => tool({ name: `tool_${n}` }));
  expect([rules(many(128)), rules(many(129)), rules([tool(), tool()])]).toEqual([
    [],
    ["too-many-tools"],
    ["invalid-name"],
  ]);
});

test("field names and defaults are not mistaken for keywords, nor no arguments for an empty schema", () => {
  const inputSchema = object({
    oneOf: { type: "string" },
    nested: object({ $ref: { type: "object", default: { type: "array" } } }),
  });
  expect(rules([tool({ inputSchema })])).toEqual([]);
  expect(rules([tool({ inputSchema: { type: "object", additionalProperties: false } })])).toEqual(
    [],
  );
});

test("any schema, once portable, has no finding about its keywords", () => {
  const { schema } = fc.letrec((tie) => {
    const some = fc.array(tie("schema"), { minLength: 1, maxLength: 3 });
    const fields = fc.dictionary(fc.constantFrom("a", "b", "c"), tie("schema"));
    const leaves = [
      true,
      {},
      { const: "x" },
      { type: ["string", "null"] },
      { type: "array" },
      { $ref: "#" },
      { $ref: "#/$defs/d" },
      { $ref: "gone" },
    ];
    return {
      schema: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(...leaves),
        fields.map(object),
        fc.record({ type: fc.constant("array"), items: fc.oneof(tie("schema"), some) }),
        fc.record({ type: fc.constant("object"), additionalProperties: tie("schema") }),
        fc.dictionary(fc.constantFrom("oneOf", "anyOf", "allOf"), some, { minKeys: 1, maxKeys: 1 }),
      ),
    };
  });
  fc.assert(
    fc.property(schema, schema, (x, d) => {
      const inputSchema = portableSchema({ ...object({ x }), $defs: { d } });
      expect(rules([tool({ inputSchema })]).filter((rule) => rule !== "large-schema")).toEqual([]);
    }),
    { seed: SEED, numRuns: 1000, endOnFailure: true },
  );
});

test("references that multiply lose depth, and keep every top-level field", () => {
  const level = (n) =>
    object(Object.fromEntries(["a", "b", "c"].map((key) => [key, { $ref: `#/$defs/${n + 1}` }])));
  const $defs = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [n, level(n)]));
  const flat = portableSchema({
    ...object({ deep: { $ref: "#/$defs/0" }, last: object({ n: { type: "number" } }) }),
    $defs,
  });
  expect(flat.properties.last).toEqual(object({ n: { type: "number" } }));
  expect(JSON.stringify(flat).length).toBeLessThan(20_000);
});
