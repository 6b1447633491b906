import { type Fields, fieldsOf, isRecord, MAX_DEPTH } from "@mcp-sluice/internal/json";
import { PORTABLE_NAME } from "../aliases.js";
import {
  hasUnportableEnum,
  hasUnportableFormat,
  hasUnportablePattern,
  invalidKeywords,
  impliedType,
} from "../keywords.js";
import { type Finding, finding } from "./finding.js";

const UNIONS = ["oneOf", "anyOf"];
const TYPE_OF_KEYWORD = { properties: "object", items: "array" };
// A field with one of these has a type, or gets another finding.
const SAYS_TYPE = ["type", "enum", "const", "properties", "items", "$ref", "allOf", ...UNIONS];
const NAMED_SCHEMAS = ["properties", "$defs", "definitions", "patternProperties"];
const NESTED_SCHEMAS = [...UNIONS, "allOf", "items", "prefixItems", "additionalProperties"];

/** What is wrong with the keywords of an input schema, at any depth. */
export function* lintSchema(schema: Fields, path: string, depth = 0): Generator<Finding> {
  if (depth > MAX_DEPTH) return;
  for (const keyword of depth === 0 ? [...UNIONS, "allOf"] : UNIONS) {
    if (keyword in schema) {
      yield finding(depth === 0 ? "root-union" : "nested-union", `It uses ${keyword}.`, path);
    }
  }
  if ("$ref" in schema) yield finding("ref", "It uses $ref.", path);
  if ("const" in schema) yield finding("gemini-keyword", "It uses const.", path);
  if (Array.isArray(schema.type)) yield finding("gemini-keyword", "It has a list of types.", path);
  for (const keyword of ["exclusiveMinimum", "exclusiveMaximum"]) {
    if (keyword in schema) yield finding("gemini-keyword", `It uses ${keyword}.`, path);
  }
  if (hasUnportableFormat(schema)) {
    yield finding("gemini-keyword", `It has the format ${String(schema.format)}.`, path);
  }
  if (hasUnportableEnum(schema)) {
    yield finding("gemini-keyword", "Its enum has a value that is empty or no string.", path);
  }
  if (hasUnportablePattern(schema)) {
    yield finding("unportable-pattern", "Its pattern is not plain, or not valid.", path);
  }
  // An alternative takes its type and its fields from the schema that holds it.
  if (!/\.(?:one|any|all)Of\[\d+\]$/.test(path)) yield* lintShape(schema, path);
  for (const keyword of invalidKeywords(schema)) {
    yield finding(
      "invalid-keyword",
      `The value of ${keyword} is of an old draft, or of the wrong type.`,
      path,
    );
  }
  if ([schema.type].flat().includes("array") && !isRecord(schema.items)) {
    yield finding("array-without-items", "The array has no schema for its items.", path);
  }

  for (const [name, field] of Object.entries(fieldsOf(schema.properties))) {
    if (depth === 0 && !PORTABLE_NAME.test(name)) {
      yield finding(
        "invalid-argument-name",
        `It is named ${JSON.stringify(name)}.`,
        `${path}.properties`,
      );
    }
    if (!isRecord(field)) {
      yield finding("boolean-schema", "Its schema is no object.", `${path}.properties.${name}`);
    }
  }
  for (const [step, child] of childrenOf(schema)) {
    if (isRecord(child)) yield* lintSchema(child, `${path}.${step}`, depth + 1);
  }
}

function* lintShape(schema: Fields, path: string): Generator<Finding> {
  if ([...UNIONS, "allOf", "$ref"].some((keyword) => keyword in schema)) return;
  const { type, required, properties } = schema;
  for (const [keyword, wanted] of Object.entries(TYPE_OF_KEYWORD)) {
    if (schema[keyword] === undefined || namesTypes(schema) || [type].flat().includes(wanted)) {
      continue;
    }
    const actual = type === undefined ? "no type" : `the type ${JSON.stringify(type)}`;
    yield finding("wrong-type", `It has ${keyword}, but ${actual}.`, path);
  }
  if (type === undefined && Array.isArray(schema.enum)) {
    yield finding("wrong-type", "It has an enum, but no type.", path);
  }
  for (const [name, field] of Object.entries(fieldsOf(properties))) {
    if (
      isRecord(field) &&
      impliedType(field) &&
      !namesTypes(field) &&
      !SAYS_TYPE.some((keyword) => keyword in field)
    ) {
      yield finding("untyped-field", "It has limits, but no type.", `${path}.properties.${name}`);
    }
  }
  for (const name of Array.isArray(required) ? required : []) {
    if (Object.hasOwn(fieldsOf(properties), name)) continue;
    yield finding(
      "undeclared-required",
      `It requires ${JSON.stringify(name)}, which it does not declare.`,
      path,
    );
  }
}

/** A flat listing gives a field of several types none, and names them in words. */
function namesTypes({ type, description }: Fields): boolean {
  return type === undefined && String(description).includes("One of: ");
}

// Only these hold schemas. A field may well be named "oneOf", and a default may contain anything.
function* childrenOf(schema: Fields): Generator<[string, unknown]> {
  for (const keyword of NAMED_SCHEMAS) {
    for (const [name, child] of Object.entries(fieldsOf(schema[keyword]))) {
      yield [`${keyword}.${name}`, child];
    }
  }
  for (const keyword of NESTED_SCHEMAS) {
    const nested = schema[keyword];
    if (!Array.isArray(nested)) yield [keyword, nested];
    else for (const [index, child] of nested.entries()) yield [`${keyword}[${index}]`, child];
  }
}
