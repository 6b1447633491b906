// The value that each keyword must have. The linter reports any other, and a listing mends it.
import { type Fields, isRecord } from "@mcp-sluice/internal/json";

const TYPES: unknown[] = ["string", "number", "integer", "boolean", "object", "array", "null"];

/** The names that generators in other languages give to types. */
const TYPE_ALIASES = new Map<unknown, string>([
  ["str", "string"],
  ["int", "integer"],
  ["long", "integer"],
  ["float", "number"],
  ["double", "number"],
  ["bool", "boolean"],
  ["dict", "object"],
  ["list", "array"],
]);

const isString = (value: unknown): boolean => typeof value === "string";
const isNumber = (value: unknown): boolean =>
  typeof value === "number" || typeof value === "bigint";
const isSchema = (value: unknown): boolean => isRecord(value) || typeof value === "boolean";
const listOf = (isItem: (item: unknown) => boolean) => (value: unknown) =>
  Array.isArray(value) && value.every(isItem);

const BOUNDS = [
  "minimum",
  "maximum",
  "exclusiveMinimum",
  "exclusiveMaximum",
  "multipleOf",
  "minLength",
  "maxLength",
  "minItems",
  "maxItems",
];

const CHECKS = new Map<string, (value: unknown) => boolean>([
  ["type", (value) => [value].flat().every((type) => TYPES.includes(type))],
  ["required", listOf(isString)],
  ["enum", Array.isArray],
  ["examples", Array.isArray],
  ["properties", isRecord],
  ["additionalProperties", isSchema],
  ["items", (value) => isSchema(value) || listOf(isSchema)(value)],
  ...["description", "title", "pattern", "format", "$ref"].map((name) => [name, isString] as const),
  ...["oneOf", "anyOf", "allOf", "prefixItems"].map((name) => [name, listOf(isSchema)] as const),
  ...BOUNDS.map((name) => [name, isNumber] as const),
]);

/** The keywords whose values JSON Schema 2020-12 does not allow, as old drafts' forms are. */
export function invalidKeywords(schema: Fields): string[] {
  return Object.keys(schema).filter(
    (name) => schema[name] !== undefined && CHECKS.get(name)?.(schema[name]) === false,
  );
}

/** The schema with each invalid keyword put into today's form, or else left out. */
export function withValidKeywords<Schema extends Fields>(schema: Schema): Schema {
  const invalid = invalidKeywords(schema);
  // Draft 3 says `required: true` on the field itself.
  const fields = Object.entries(isRecord(schema.properties) ? schema.properties : {});
  const required = fields.flatMap(([key, field]) =>
    isRecord(field) && field.required === true ? key : [],
  );
  if (invalid.length + required.length === 0) return schema;

  const mended: Fields = { ...schema };
  for (const name of invalid) {
    const given = schema[name];
    const bound = { exclusiveMinimum: "minimum", exclusiveMaximum: "maximum" }[name];
    const type = name === "type" && typeof given === "string" ? given.toLowerCase() : undefined;
    mended[name] =
      BOUNDS.includes(name) && typeof given === "string" ? Number.parseFloat(given) : undefined;
    if (type) mended.type = TYPE_ALIASES.get(type) ?? type;
    // Draft 4 says `exclusiveMinimum: true` beside the minimum.
    if (bound && given === true) [mended[name], mended[bound]] = [schema[bound], undefined];
  }
  if (required.length > 0) mended.required = [mended.required ?? [], required].flat();
  const stillInvalid = invalidKeywords(mended);
  const kept = Object.entries(mended).filter(
    ([name, value]) => value !== undefined && !Number.isNaN(value) && !stillInvalid.includes(name),
  );
  // Every keyword that is left has the value that its schema type declares.
  return Object.fromEntries(kept) as Schema;
}

/** Of a string's formats, the Gemini API takes these alone. */
export function hasUnportableFormat({ type, format }: Fields): boolean {
  return type === "string" && format !== undefined && format !== "date-time" && format !== "enum";
}

/** It takes an enum only of strings, and none of them empty. */
export function hasUnportableEnum({ enum: values }: Fields): boolean {
  return Array.isArray(values) && !values.every((value) => isString(value) && value !== "");
}

/** Model APIs compile a pattern with engines that lack lookarounds, backreferences and the like. */
export function hasUnportablePattern({ pattern }: Fields): boolean {
  if (typeof pattern !== "string") return false;
  // Escapes and classes are matched whole, so that nothing inside one is taken for a group.
  const tokens = pattern.match(/\\.|\[(?:\\[^pP]|[^\\\]])*\]|\(\?[^:]/gs) ?? [];
  if (tokens.some((token) => /^(?:\(|\\[1-9kpPAZz])/.test(token))) return true;
  try {
    RegExp(pattern);
    return false;
  } catch {
    return true;
  }
}

const KEYWORDS_OF_TYPE = {
  string: ["pattern", "minLength", "maxLength"],
  number: ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"],
  array: ["minItems", "maxItems", "uniqueItems"],
};

/** The type that the author of a field with none must have meant, since its limits apply to no other. */
export function impliedType(schema: Fields): string | undefined {
  const types = Object.entries(KEYWORDS_OF_TYPE).flatMap(([type, keywords]) =>
    keywords.some((keyword) => schema[keyword] !== undefined) ? type : [],
  );
  return types.length === 1 ? types[0] : undefined;
}
