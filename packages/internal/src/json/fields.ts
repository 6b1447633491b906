/** An object from outside. Nothing in it is known until it is checked. */
export type Fields = Record<string, unknown>;

export function isRecord(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The value if it is an object, or else an empty one, so that a field can be read either way. */
export function fieldsOf(value: unknown): Fields {
  return isRecord(value) ? value : {};
}
