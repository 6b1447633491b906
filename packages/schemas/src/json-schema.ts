import { isRecord } from "@mcp-sluice/internal/json";
import { withValidKeywords } from "./keywords.js";

/** The keywords that Sluice reads. Any others are carried along. */
export interface JsonSchema {
  [keyword: string]: unknown;
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  properties?: Record<string, JsonSchema | boolean>;
  required?: string[];
  additionalProperties?: JsonSchema | boolean;
  items?: JsonSchema | boolean | (JsonSchema | boolean)[];
  prefixItems?: (JsonSchema | boolean)[];
  oneOf?: (JsonSchema | boolean)[];
  anyOf?: (JsonSchema | boolean)[];
  allOf?: (JsonSchema | boolean)[];
  $ref?: string;
}

/** Where a schema is expected, JSON Schema also allows a boolean, or nothing. */
export type SchemaLike = JsonSchema | boolean | undefined;

const MAX_INDIRECTIONS = 16;
const MAX_ALTERNATIVES = 1000;

// A field, its reference and its branch may each have a description, and none may be lost.
const DESCRIPTIONS = Symbol("descriptions");

// An `allOf` may bring several conditions, each with its own `if`.
const CONDITIONS = Symbol("conditions");

type Merged = JsonSchema & { [DESCRIPTIONS]?: string[]; [CONDITIONS]?: JsonSchema[] };

/** Each schema with an `if` that went into one of the `alternatives`. */
export function conditionsOf(option: Merged): JsonSchema[] {
  return option[CONDITIONS] ?? (option.if === undefined ? [] : [option]);
}

/** Every description that went into one of the `alternatives`, the outermost first. */
export function descriptionsOf(option: Merged): string[] {
  return option[DESCRIPTIONS] ?? (option.description ? [option.description] : []);
}

/** The plain schemas that a value may match: references followed, unions and type lists split. */
export function alternatives(
  node: SchemaLike,
  root: JsonSchema,
  above: JsonSchema[] = [],
): JsonSchema[] {
  if (node === false) return [];
  if (typeof node !== "object" || node === null) return [{}];
  if (above.length > MAX_INDIRECTIONS || above.includes(node)) return [{}];
  const { $ref, oneOf, anyOf, allOf, ...own } = withValidKeywords(node);
  const expand = (part: SchemaLike): JsonSchema[] => alternatives(part, root, [...above, node]);

  const choices = (allOf ?? []).map(expand);
  if ($ref !== undefined) choices.push(expand(resolve($ref, root)));
  for (const union of [oneOf, anyOf]) if (union) choices.push(union.flatMap(expand));
  choices.push(splitTypes(own));
  // Unions that must all hold multiply, so past a limit the schema is taken to allow anything.
  if (choices.reduce((count, { length }) => count * length, 1) > MAX_ALTERNATIVES) return [{}];
  const options = choices.reduce((left, right) =>
    left.flatMap((a) => right.map((b) => intersect(a, b))).filter((both) => both !== undefined),
  );
  // OpenAPI's way of allowing null.
  return node.nullable === true && !options.some(({ type }) => type === "null")
    ? [...options, { type: "null" }]
    : options;
}

/** The one type of a plain schema, or undefined when it takes anything. */
export function typeOf(schema: JsonSchema): string | undefined {
  if (typeof schema.type === "string") return schema.type;
  if (schema.properties) return "object";
  return schema.items ? "array" : undefined;
}

export function propertyOf(schema: JsonSchema, key: string): SchemaLike {
  const { properties = {} } = schema;
  return Object.hasOwn(properties, key) ? properties[key] : undefined;
}

/** The schemas of an array's fixed positions, and of the items after them. */
export function itemsOf(schema: JsonSchema): { fixed: SchemaLike[]; rest: SchemaLike } {
  const { items, prefixItems = [] } = schema;
  return Array.isArray(items)
    ? { fixed: items, rest: undefined }
    : { fixed: prefixItems, rest: items };
}

/** The field whose fixed value tells object alternatives apart, and that value in each. */
export function discriminator(
  options: JsonSchema[],
  root: JsonSchema,
): { key: string; values: unknown[] } | undefined {
  for (const key of Object.keys(options[0]?.properties ?? {})) {
    const values = options.map((option) => onlyValue(propertyOf(option, key), root));
    if (!values.includes(undefined) && new Set(values).size === values.length) {
      return { key, values };
    }
  }
  return undefined;
}

export function valueType(value: unknown): string {
  if (value === null) return "null";
  if (typeof value === "bigint") return "number";
  return Array.isArray(value) ? "array" : typeof value;
}

function onlyValue(node: SchemaLike, root: JsonSchema): unknown {
  const [only, ...others] = alternatives(node, root);
  return others.length === 0 && only?.enum?.length === 1 ? only.enum[0] : undefined;
}

function splitTypes(schema: JsonSchema): JsonSchema[] {
  const { const: constant, ...rest } = schema;
  const values = "const" in schema ? [constant] : rest.enum;
  if (!values) {
    return Array.isArray(rest.type) ? rest.type.map((type) => ({ ...rest, type })) : [rest];
  }
  return [...new Set(values.map(valueType))].map((type) => ({
    ...rest,
    type: type === "number" && rest.type === "integer" ? "integer" : type,
    enum: values.filter((value) => valueType(value) === type),
  }));
}

/** The schema of the values that match both, or undefined if there are none. */
function intersect(left: JsonSchema, right: JsonSchema): JsonSchema | undefined {
  const both: Merged = { ...left, ...right };
  both[DESCRIPTIONS] = [...new Set([...descriptionsOf(right), ...descriptionsOf(left)])];
  both[CONDITIONS] = [...conditionsOf(left), ...conditionsOf(right)];
  if (left.type && right.type && left.type !== right.type) {
    if ([left.type, right.type].some((type) => type !== "integer" && type !== "number")) {
      return undefined;
    }
    both.type = "integer";
  }
  if (left.enum && right.enum) {
    both.enum = left.enum.filter((value) => right.enum?.includes(value));
    if (both.enum.length === 0) return undefined;
  }
  if (left.properties && right.properties) {
    const shared = Object.entries(left.properties).map(([key, field]) => {
      const other = propertyOf(right, key);
      return [key, other === undefined || other === field ? field : { allOf: [field, other] }];
    });
    both.properties = { ...right.properties, ...Object.fromEntries(shared) };
  }
  if (left.required && right.required) {
    both.required = [...new Set([...left.required, ...right.required])];
  }
  return both;
}

function resolve(reference: string, root: JsonSchema): SchemaLike {
  if (!reference.startsWith("#")) return undefined;
  let target: unknown = root;
  for (const step of reference.split("/").slice(1)) {
    const key = step.replaceAll("~1", "/").replaceAll("~0", "~");
    target = typeof target === "object" && target !== null ? Reflect.get(target, key) : undefined;
  }
  return isRecord(target) ? target : undefined;
}
