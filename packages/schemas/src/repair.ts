import { fieldsOf, isRecord, MAX_DEPTH, tryParse } from "@mcp-sluice/internal/json";
import { CLIENT_ADDED_ARGUMENT } from "@mcp-sluice/internal/mcp";
import { aliasesOf, withoutDeclaredAliases } from "./aliases.js";
import {
  alternatives,
  discriminator,
  itemsOf,
  type JsonSchema,
  propertyOf,
  type SchemaLike,
  valueType,
} from "./json-schema.js";

export interface UnknownKey {
  path: string[];
  /** The keys that the object at that place does take. */
  known: string[];
}

interface Walk {
  root: JsonSchema;
  /** Set if the caller refuses an undeclared key even where the schema would take it. */
  unknownKeys?: UnknownKey[];
}

// A string is matched so that the digits inside it are skipped.
const LONG_NUMBER = /"(?:[^"\\]|\\.)*"|[\d.]{16,}|[\d.]+e\+?\d\d+/gi;

/**
 * Undoes what clients do to arguments: JSON, numbers and booleans sent as strings, a number for a
 * string, one value for a list, a missing `request` wrapper, null or "" for an optional field.
 * What the schema takes as it is stays as it is. It validates nothing and keeps unknown keys.
 */
export function repairArguments(args: unknown, schema: JsonSchema): unknown {
  return repair(withOwnNames(args ?? {}, schema), schema, [], { root: schema });
}

export function inspectArguments(
  args: unknown,
  root: JsonSchema,
): { value: unknown; unknownKeys: UnknownKey[] } {
  const unknownKeys: UnknownKey[] = [];
  return {
    value: repair(withOwnNames(args ?? {}, root), root, [], { root, unknownKeys }),
    unknownKeys,
  };
}

/** The arguments under the names that the schema has, without the one that Gemini CLI adds. */
function withOwnNames(args: unknown, root: JsonSchema): unknown {
  if (!isRecord(args)) return args;
  // No alias is a name that the schema has, so the usual call needs no list of them.
  if (Object.keys(args).every((key) => Object.hasOwn(fieldsOf(root.properties), key))) return args;
  const names = new Map([...aliasesOf(root)].map(([name, alias]) => [alias, name]));
  const isAdded = (key: string): boolean =>
    key === CLIENT_ADDED_ARGUMENT &&
    !alternatives(root, root).some((option) => propertyOf(option, key));
  const entries = Object.entries(args).filter(([key]) => !isAdded(key));
  return Object.fromEntries(entries.map(([key, value]) => [names.get(key) ?? key, value]));
}

function repair(given: unknown, node: SchemaLike, path: string[], walk: Walk): unknown {
  if (path.length > MAX_DEPTH) return given;
  const options = alternatives(node, walk.root);
  if (options.some((option) => fits(given, option, walk, path.length))) return given;
  const value = options.some((option) => accepts(option, given))
    ? given
    : convert(given, options, walk);
  if (typeof value !== "object" || value === null) return value;

  const candidates = options.filter((option) => accepts(option, value));
  if (isRecord(value)) {
    const option = pickObject(value, candidates, walk.root);
    return option ? repairObject(value, option, path, walk) : value;
  }
  if (!Array.isArray(value)) return value;
  return value.map((item: unknown, index) => {
    const nodes = candidates.map(itemsOf).map(({ fixed, rest }) => fixed[index] ?? rest ?? true);
    return repair(item, { anyOf: nodes }, [...path, String(index)], walk);
  });
}

/** Whether a value has the shape of a plain schema. No repair could mend a bound, so none is checked. */
function fits(value: unknown, option: JsonSchema, walk: Walk, depth: number): boolean {
  if (!accepts(option, value)) return false;
  if (typeof value !== "object" || value === null) {
    return typeof value === "bigint" || !option.enum || option.enum.includes(value);
  }
  const fitsAny = (item: unknown, node: SchemaLike): boolean =>
    depth > MAX_DEPTH ||
    alternatives(node, walk.root).some((each) => fits(item, each, walk, depth + 1));
  if (Array.isArray(value)) {
    const { fixed, rest } = itemsOf(option);
    return value.every((item, index) => fitsAny(item, fixed[index] ?? rest));
  }
  return (
    (option.required ?? []).every((key) => Object.hasOwn(value, key)) &&
    Object.entries(value).every(
      ([key, item]) =>
        item !== undefined &&
        !isRefused(key, option, walk) &&
        fitsAny(item, schemaOfKey(key, option)),
    )
  );
}

/** A value of a type that the schema does not take, as one that it does, if that loses nothing. */
function convert(given: unknown, options: JsonSchema[], walk: Walk): unknown {
  const isWanted = (value: unknown): boolean => options.some((option) => accepts(option, value));
  const decoded = typeof given === "string" ? decode(given) : undefined;
  if (decoded !== undefined && isWanted(decoded)) return decoded;
  // A fraction or a huge number may have lost digits before it got here.
  const digits =
    Number.isSafeInteger(given) || typeof given === "bigint" ? String(given) : undefined;
  if (digits !== undefined && isWanted(digits)) return digits;

  // Text that starts as a list does is a list that could not be read, and not one value.
  if (given === null || (typeof given === "string" && /^\s*(?:\[|$)/.test(given))) return given;
  const items = options
    .filter(({ type }) => type === "array")
    .flatMap((list) => alternatives(itemsOf(list).rest, walk.root));
  const isItem = [given, decoded, digits].some(
    (form) => form !== undefined && items.some((item) => accepts(item, form)),
  );
  return isItem ? [given] : given;
}

/** The JSON inside a string, unless reading it would change a digit. */
function decode(text: string): unknown {
  const tokens: string[] = text.match(LONG_NUMBER) ?? [];
  const isExact = (token: string): boolean =>
    token.startsWith('"') ||
    (String(Number(token)) === token && Number(token) <= Number.MAX_SAFE_INTEGER);
  return tokens.every(isExact)
    ? tryParse(/^(true|false)$/i.test(text) ? text.toLowerCase() : text)
    : undefined;
}

function accepts({ type }: JsonSchema, value: unknown): boolean {
  return type === undefined || valueType(value) === (type === "integer" ? "number" : type);
}

/** The alternative that an object means: by its tag, else by how many of its keys fit. */
function pickObject(
  value: Record<string, unknown>,
  options: JsonSchema[],
  root: JsonSchema,
): JsonSchema | undefined {
  if (options.length <= 1) return options[0];
  const tag = discriminator(options, root);
  if (tag) return options[tag.values.findIndex((name) => String(name) === String(value[tag.key]))];

  const keys = Object.keys(value);
  const misfits = options.map((option) => {
    const unknown = keys.filter((key) => isUnknown(key, option));
    const missing = (option.required ?? []).filter((key) => !keys.includes(key));
    return unknown.length + missing.length;
  });
  const fewest = Math.min(...misfits);
  const best = options.filter((_, index) => misfits[index] === fewest);
  return best.length === 1 ? best[0] : eitherOf(best);
}

/** Alternatives that fit equally well, as one: a field is repaired only if none takes it as is. */
function eitherOf(options: JsonSchema[]): JsonSchema {
  if (options.some((option) => !option.properties)) return {};
  const keys = options.flatMap((option) => Object.keys(option.properties ?? {}));
  const fields = keys.map((key): [string, JsonSchema] => [
    key,
    { anyOf: options.map((option) => propertyOf(option, key) ?? false) },
  ]);
  const open = options.some((option) => option.additionalProperties);
  return { properties: Object.fromEntries(fields), additionalProperties: open };
}

function repairObject(
  given: Record<string, unknown>,
  schema: JsonSchema,
  path: string[],
  walk: Walk,
): Record<string, unknown> {
  const wrapped = path.length === 0 ? restoreWrapper(given, schema) : given;
  const value = withoutDeclaredAliases(wrapped, schema);
  const entries: [string, unknown][] = [];
  for (const [key, item] of Object.entries(value)) {
    if (item === undefined || meansAbsent(key, item, schema, walk)) continue;
    if (isUnknown(key, schema)) {
      walk.unknownKeys?.push({ path: [...path, key], known: Object.keys(schema.properties ?? {}) });
    }
    entries.push([key, repair(item, schemaOfKey(key, schema), [...path, key], walk)]);
  }
  return Object.fromEntries(entries);
}

function isUnknown(key: string, schema: JsonSchema): boolean {
  const open = !schema.properties || schema.additionalProperties || schema.patternProperties;
  return !open && propertyOf(schema, key) === undefined;
}

function isRefused(key: string, schema: JsonSchema, { unknownKeys }: Walk): boolean {
  if (unknownKeys) return isUnknown(key, schema);
  return (
    schema.additionalProperties === false &&
    !schema.patternProperties &&
    propertyOf(schema, key) === undefined
  );
}

function schemaOfKey(key: string, schema: JsonSchema): SchemaLike {
  return propertyOf(schema, key) ?? (schema.patternProperties ? true : schema.additionalProperties);
}

/** A flat listing shows every action's fields, and strict clients fill in those that are not in use. */
function meansAbsent(key: string, item: unknown, schema: JsonSchema, walk: Walk): boolean {
  if (item !== null && item !== "") return false;
  if (isRefused(key, schema, walk)) return item === null;
  const declared = propertyOf(schema, key);
  if (declared === undefined || schema.required?.includes(key)) return false;
  return !alternatives(declared, walk.root).some((option) => fits(item, option, walk, 0));
}

function restoreWrapper(
  args: Record<string, unknown>,
  schema: JsonSchema,
): Record<string, unknown> {
  const isEnvelope = schema.required?.includes("request") && !propertyOf(schema, "action");
  if (!isEnvelope || "request" in args || !("action" in args)) return args;
  const staysOutside = (key: string): boolean => propertyOf(schema, key) !== undefined;
  const entries = Object.entries(args);
  return {
    ...Object.fromEntries(entries.filter(([key]) => staysOutside(key))),
    request: Object.fromEntries(entries.filter(([key]) => !staysOutside(key))),
  };
}
