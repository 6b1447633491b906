import { aliasesOf } from "./aliases.js";
import { joinSentences } from "./describe-field.js";
import { flatten } from "./flatten.js";
import type { JsonSchema } from "./json-schema.js";

/** Any tool's input schema as one that every client can read. `repairArguments` undoes its aliases. */
export function portableSchema(schema: JsonSchema): JsonSchema {
  const {
    properties = {},
    required,
    ...flat
  } = flatten({ type: "object", ...schema }, { io: "input" });
  const aliases = aliasesOf(schema);
  const fields = Object.entries(properties).map(([name, field]) => {
    if (!aliases.has(name) || typeof field !== "object") return [name, field];
    const description = joinSentences([field.description, `Stands for ${name}`]);
    return [aliases.get(name), { ...field, description }];
  });
  return {
    ...flat,
    type: "object",
    properties: Object.fromEntries(fields),
    ...(required && { required: required.map((name) => aliases.get(name) ?? name) }),
  };
}
