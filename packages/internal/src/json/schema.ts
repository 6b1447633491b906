/** These keywords of JSON Schema hold values and no schemas, so a key inside them is no keyword. */
export const DATA_KEYWORDS = new Set(["const", "default", "enum", "examples"]);
