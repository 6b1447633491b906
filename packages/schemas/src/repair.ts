import { isRecord, MAX_DEPTH } from "@mcp-sluice/internal/json";
import { CLIENT_ADDED_ARGUMENT } from "@mcp-sluice/internal/mcp";
import {
  alternatives,
  discriminator,
  itemsOf,
  type JsonSchema,
  propertyOf,
  type SchemaLike,
  typeOf,
  valueType,
} from "./json-schema.js";

export interface UnknownKey {
  path: string[];
  /** The keys that the object at that place does take. */
  known: string[];
}

interface Walk {
  root: JsonSchema;
  unknownKeys: UnknownKey[];
}

/**
 * Undoes what clients do to arguments: JSON, numbers and booleans sent as strings, a missing
 * `request` wrapper, null for an optional field. It validates nothing and keeps unknown keys.
 */
export function repairArguments(args: unknown, schema: JsonSchema): unknown {
  return inspectArguments(args, schema).value;
}

export function inspectArguments(
  args: unknown,
  root: JsonSchema,
): { value: unknown; unknownKeys: UnknownKey[] } {
  const walk: Walk = { root, unknownKeys: [] };
  const value = repair(args ?? {}, root, [], walk);
  return { value, unknownKeys: walk.unknownKeys };
}

function repair(given: unknown, node: SchemaLike, path: string[], walk: Walk): unknown {
  if (path.length > MAX_DEPTH) return given;
  const options = alternatives(node, walk.root);
  const value = typeof given === "string" ? decode(given, options) : given;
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

/** The JSON inside a string, when the schema wants that and no string. */
function decode(text: string, options: JsonSchema[]): unknown {
  if (options.some((option) => accepts(option, text))) return text;
  let decoded: unknown;
  try {
    decoded = JSON.parse(/^(true|false)$/i.test(text) ? text.toLowerCase() : text);
  } catch {
    return text;
  }
  const rounded = Number.isInteger(decoded) && !Number.isSafeInteger(decoded);
  return !rounded && options.some((option) => accepts(option, decoded)) ? decoded : text;
}

function accepts(option: JsonSchema, value: unknown): boolean {
  const type = typeOf(option);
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
  const value = path.length === 0 ? restoreWrapper(given, schema) : given;
  const entries: [string, unknown][] = [];
  for (const [key, item] of Object.entries(value)) {
    const declared = propertyOf(schema, key);
    if (declared === undefined && path.length === 0 && key === CLIENT_ADDED_ARGUMENT) continue;
    if (item === undefined || (item === null && meansAbsent(key, schema, walk.root))) continue;
    if (isUnknown(key, schema)) {
      walk.unknownKeys.push({ path: [...path, key], known: Object.keys(schema.properties ?? {}) });
    }
    entries.push([
      key,
      repair(item, declared ?? schema.additionalProperties, [...path, key], walk),
    ]);
  }
  return Object.fromEntries(entries);
}

function isUnknown(key: string, schema: JsonSchema): boolean {
  const open = !schema.properties || schema.additionalProperties || schema.patternProperties;
  return !open && propertyOf(schema, key) === undefined;
}

// A flat listing shows every action's fields, and strict clients send null for those not in use.
function meansAbsent(key: string, schema: JsonSchema, root: JsonSchema): boolean {
  if (isUnknown(key, schema)) return true;
  const declared = propertyOf(schema, key);
  if (declared === undefined || schema.required?.includes(key)) return false;
  return !alternatives(declared, root).some((option) => accepts(option, null));
}

function restoreWrapper(
  args: Record<string, unknown>,
  schema: JsonSchema,
): Record<string, unknown> {
  const isEnvelope = schema.required?.includes("request") && !propertyOf(schema, "action");
  if (!isEnvelope || "request" in args || !("action" in args)) return args;
  const staysOutside = (key: string): boolean =>
    key === CLIENT_ADDED_ARGUMENT || propertyOf(schema, key) !== undefined;
  const entries = Object.entries(args);
  return {
    ...Object.fromEntries(entries.filter(([key]) => staysOutside(key))),
    request: Object.fromEntries(entries.filter(([key]) => !staysOutside(key))),
  };
}
