import { isRecord } from "@mcp-sluice/internal/json";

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

/** The plain schemas that a value may match: references followed, unions and type lists split. */
export function alternatives(node: SchemaLike, root: JsonSchema, depth = 0): JsonSchema[] {
  if (node === false) return [];
  if (typeof node !== "object" || node === null || depth > MAX_INDIRECTIONS) return [{}];
  const { $ref, oneOf, anyOf, allOf, ...own } = node;
  const expand = (part: SchemaLike): JsonSchema[] => alternatives(part, root, depth + 1);

  const choices = (allOf ?? []).map(expand);
  if ($ref !== undefined) choices.push(expand(resolve($ref, root)));
  for (const union of [oneOf, anyOf]) if (union) choices.push(union.flatMap(expand));
  choices.push(splitTypes(own));
  const options = choices.reduce((left, right) =>
    left.flatMap((a) => right.map((b) => intersect(a, b))),
  );
  // OpenAPI's way of allowing null.
  return node.nullable === true ? [...options, { type: "null" }] : options;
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

function intersect(left: JsonSchema, right: JsonSchema): JsonSchema {
  const both = { ...left, ...right };
  if (left.properties && right.properties) {
    both.properties = { ...right.properties, ...left.properties };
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
