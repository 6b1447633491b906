// The JSON Schemas that the model is given, in their plain and their strict form.
import { type Fields, fieldsOf } from "@mcp-sluice/internal/json";

const COMPOSING_KEYWORDS = ["anyOf", "oneOf", "allOf", "$ref"];

/** Only a plain object can take one more property and still mean what it did. */
export function canBeExtended(schema: Fields): boolean {
  return schema.type === "object" && !COMPOSING_KEYWORDS.some((keyword) => keyword in schema);
}

/** A strict schema must require every property, so there null stands for one that is left out. */
export function withOptional(schema: Fields, added: Fields, isStrict: boolean): Fields {
  const own = fieldsOf(schema.properties);
  if (!isStrict) return { ...schema, properties: { ...own, ...added } };
  const nullable = Object.entries(added).map(([name, property]) => {
    const { description, ...type } = fieldsOf(property);
    return [name, { anyOf: [type, { type: "null" }], ...(description ? { description } : {}) }];
  });
  return {
    ...schema,
    properties: { ...own, ...Object.fromEntries(nullable) },
    required: [...requiredBy(schema), ...Object.keys(added)],
  };
}

export function toStrict(schema: Fields): Fields {
  const entries = Object.entries(fieldsOf(schema.properties));
  const those = (areRequired: boolean): Fields =>
    Object.fromEntries(
      entries.filter(([name]) => requiredBy(schema).includes(name) === areRequired),
    );
  const closed = { ...schema, properties: those(true), additionalProperties: false };
  return withOptional(closed, those(false), true);
}

/** Whether a provider's strict mode would take the top level of this schema. */
export function looksStrict(schema: Fields): boolean {
  const names = Object.keys(fieldsOf(schema.properties));
  return (
    schema.additionalProperties === false &&
    names.every((name) => requiredBy(schema).includes(name))
  );
}

function requiredBy({ required }: Fields): unknown[] {
  return Array.isArray(required) ? required : [];
}
