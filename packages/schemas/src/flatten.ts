import { isDeepStrictEqual } from "node:util";
import { fieldsOf, isRecord } from "@mcp-sluice/internal/json";
import { describeField, type Tag } from "./describe-field.js";
import {
  describeConditions,
  described,
  nameOf,
  portableKeywords,
  withPosition,
} from "./in-words.js";
import {
  alternatives,
  conditionsOf,
  descriptionsOf,
  discriminator,
  itemsOf,
  type JsonSchema,
  propertyOf,
  type SchemaLike,
  typeOf,
} from "./json-schema.js";
import { impliedType } from "./keywords.js";

export interface FlattenOptions {
  /** Clients check results against an output schema, so there a null must stay allowed. */
  io: "input" | "output";
  /** Told of a field to which two alternatives give different types. */
  onConflict?: (path: string, types: string[]) => void;
}

interface Place extends FlattenOptions {
  root: JsonSchema;
  path: string[];
  /** The schemas above this place. Meeting one again means that the schema is recursive. */
  ancestors: unknown[];
  levelsLeft: number;
  /** Shared by every place in one attempt. */
  visits: { left: number };
}

// Inlining references can multiply a schema's size, so one that grows too far loses depth.
const MAX_VISITS = 2000;
const MAX_NESTED_CONDITIONS = 8;
const DEPTHS = [24, 6, 4, 3, 2];

const STRUCTURE = ["type", "enum", "properties", "required", "items", "prefixItems"];
const UNPORTABLE = [
  "description",
  "nullable",
  "$schema",
  "$id",
  "id",
  "$defs",
  "definitions",
  "additionalProperties",
  "propertyNames",
  "not",
  "if",
  "then",
  "else",
  "contains",
  "additionalItems",
  "dependencies",
  "dependentSchemas",
  "patternProperties",
  "unevaluatedItems",
  "unevaluatedProperties",
];

/**
 * A schema with no unions, references, constants or type lists, which every client can read.
 * In an input, a null is allowed by `nullable` and in words, since a list of types is not portable.
 */
export function flatten(schema: JsonSchema, options: FlattenOptions): JsonSchema {
  const top = { ...options, root: schema, path: [], ancestors: [] };
  for (const levelsLeft of DEPTHS) {
    const visits = { left: MAX_VISITS };
    const flat = merge([schema], { ...top, levelsLeft, visits });
    if (visits.left > 0) return flat;
  }
  return merge([schema], { ...top, levelsLeft: 1, visits: { left: Infinity } });
}

/** One flat schema for a value that may match any of `nodes`. What it cannot hold, it says in words. */
function merge(nodes: SchemaLike[], place: Place): JsonSchema {
  const given = nodes.flatMap((node) => alternatives(node, place.root));
  const all = place.io === "input" ? given.map(withImpliedType) : given;
  place.visits.left -= Math.max(1, all.length);
  const nonNull = all.filter((option) => option.type !== "null");
  const options = place.io === "input" && nonNull.length > 0 ? nonNull : all;
  const types = distinctTypes(options);
  const type = types.length === 1 && types[0] !== "any" ? types[0] : undefined;
  const objects = options.filter((option) => typeOf(option) === "object");
  const arrays = options.filter((option) => typeOf(option) === "array");
  const tag = objects.length > 1 ? discriminator(objects, place.root) : undefined;
  const isEnumerated = type !== undefined && options.every((option) => option.enum);

  const flat: JsonSchema = {
    ...(type && { type }),
    ...sharedKeywords(options),
    ...(objects.length > 0 && mergeObjects(objects, tag, place)),
    ...(arrays.length > 0 && { items: mergeItems(arrays, place) }),
    ...(isEnumerated && { enum: [...new Set(options.flatMap((option) => option.enum))] }),
  };
  // Beside an alternative that takes anything, the fields of the others are only a guide.
  if (types.includes("any") && types.length > 1 && place.io === "output") return {};
  const takesNull = options.length < all.length;
  if (takesNull && type) flat.nullable = true;

  // With a tag, each alternative's own description is listed on the tag.
  const own = (text: string): boolean =>
    !tag || objects.every((option) => descriptionsOf(option).includes(text));
  const descriptions = all.flatMap((option) =>
    descriptionsOf(option).filter((text) => !objects.includes(option) || own(text)),
  );
  const names = new Set(options.map(nameOf));
  if (names.has("number")) names.delete("integer");
  const isChoice = !isEnumerated && !(tag && type) && names.size > 1;
  const remarks = [
    ...(isChoice ? [`One of: ${[...names].join(", ")}`] : []),
    ...objects.flatMap((option) => describeConditions(option)),
    ...(takesNull && flat.default !== null ? ["May be null"] : []),
  ];
  return described(place.io === "input" ? portableKeywords(flat, remarks) : flat, [
    ...descriptions,
    ...remarks,
  ]);
}

function withImpliedType(option: JsonSchema): JsonSchema {
  const type = typeOf(option) ? undefined : impliedType(option);
  return type ? { ...option, type } : option;
}

/** The branches that apply only under a condition, and may declare fields of their own. */
function conditionalBranches(option: JsonSchema, root: JsonSchema, depth = 0): JsonSchema[] {
  const dependent = [option.dependentSchemas, option.dependencies].flatMap((each) =>
    Object.values(fieldsOf(each)),
  );
  const nodes = [...conditionsOf(option).flatMap((each) => [each.then, each.else]), ...dependent];
  const branches =
    depth < MAX_NESTED_CONDITIONS
      ? nodes.filter(isRecord).flatMap((node) => alternatives(node, root))
      : [];
  return branches.flatMap((branch) => [branch, ...conditionalBranches(branch, root, depth + 1)]);
}

function mergeObjects(options: JsonSchema[], tag: Tag | undefined, place: Place): JsonSchema {
  const branches = options.flatMap((option) => conditionalBranches(option, place.root));
  const holders = [...options, ...branches];
  const keys = [...new Set(holders.flatMap((option) => Object.keys(option.properties ?? {})))];
  const others = mergeOtherKeys(options, place);
  if (keys.length === 0) {
    return place.path.length === 0 && !others.additionalProperties ? { properties: {} } : others;
  }
  const inside = enter(
    place,
    holders.map((option) => option.properties),
  );
  if (!inside) return { additionalProperties: true };

  const properties = keys.map((key): [string, JsonSchema] => {
    const here = { ...inside, path: [...place.path, key] };
    const declaredIn = (schemas: JsonSchema[]): (JsonSchema | boolean)[] =>
      schemas.map((each) => propertyOf(each, key)).filter((node) => node !== undefined);
    const always = declaredIn(options);
    reportConflict(always, here);
    const sometimes = declaredIn(branches).map((node) =>
      always.length > 0 ? { allOf: [{ anyOf: always }, node] } : node,
    );
    const field = merge([...always, ...sometimes], here);
    if (!tag) return [key, field];
    const description = describeField(key, tag, options, place.root, field.description);
    return [key, description ? { ...field, description } : field];
  });
  const required = keys.filter((key) => options.every((option) => option.required?.includes(key)));
  return {
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
    ...others,
  };
}

/** Without `additionalProperties`, a model takes an object for closed, and sends an empty one. */
function mergeOtherKeys(options: JsonSchema[], place: Place): JsonSchema {
  const nodes = options
    .flatMap(({ additionalProperties, patternProperties }) => [
      additionalProperties,
      ...Object.values(fieldsOf(patternProperties)),
    ])
    .filter((node) => node === true || isRecord(node));
  if (nodes.length === 0) return {};
  // An alternative that says nothing of other keys takes any value under them.
  const isLimited = options.every((option) => option.additionalProperties !== undefined);
  const inside = isLimited || place.io === "input" ? enter(place, nodes) : undefined;
  const values = inside ? merge(nodes, inside) : {};
  return { additionalProperties: Object.keys(values).length > 0 ? values : true };
}

function mergeItems(options: JsonSchema[], place: Place): JsonSchema {
  const perOption = options.map(itemsOf).map(({ fixed, rest }): JsonSchema | boolean => {
    if (fixed.length === 0) return rest ?? true;
    const isUniform = new Set(fixed.map((node) => JSON.stringify(node))).size === 1 && !rest;
    const positions = isUniform ? fixed : fixed.map(withPosition);
    return { anyOf: [...positions, rest].filter((node) => node !== undefined) };
  });
  const inside = enter(
    place,
    options.map((option) => option.prefixItems ?? option.items),
  );
  if (!inside) return {};
  reportConflict(perOption, inside);
  return merge(perOption, inside);
}

/** The place one level down, or undefined if that is too deep or encloses itself. */
function enter(place: Place, children: unknown[]): Place | undefined {
  const schemas = children.filter((child) => typeof child === "object");
  if (schemas.some((child) => place.ancestors.includes(child))) return undefined;
  if (place.levelsLeft === 0 || place.visits.left <= 0) return undefined;
  return {
    ...place,
    ancestors: [...place.ancestors, ...schemas],
    levelsLeft: place.levelsLeft - 1,
  };
}

function reportConflict(nodes: SchemaLike[], place: Place): void {
  if (!place.onConflict || nodes.length < 2) return;
  const types = nodes.map((node) => {
    const options = alternatives(node, place.root).filter((option) => option.type !== "null");
    const names = distinctTypes(options).map((type) => (type === "integer" ? "number" : type));
    return names.sort().join(" or ");
  });
  const distinct = [...new Set(types)];
  if (distinct.length > 1) place.onConflict(place.path.join("."), distinct);
}

function distinctTypes(options: JsonSchema[]): string[] {
  const types = new Set(options.map((option) => typeOf(option) ?? "any"));
  if (types.has("number")) types.delete("integer");
  return [...types];
}

/** Constraints and notes on which all the alternatives agree. */
function sharedKeywords(options: JsonSchema[]): JsonSchema {
  const entries = Object.entries(options[0] ?? {}).filter(
    ([keyword, value]) =>
      !STRUCTURE.includes(keyword) &&
      !UNPORTABLE.includes(keyword) &&
      options.every((option) => isDeepStrictEqual(option[keyword], value)),
  );
  const shared: JsonSchema = Object.fromEntries(entries);
  // These cost many tokens and tell a model nothing.
  if (shared.minimum === Number.MIN_SAFE_INTEGER) delete shared.minimum;
  if (shared.maximum === Number.MAX_SAFE_INTEGER) delete shared.maximum;
  if (shared.format !== undefined && String(shared.pattern).length > 60) delete shared.pattern;
  return shared;
}
