// An envelope of actions is made of zod objects, so a schema of another library gets a stand-in there.
import { type AnySchema, toJsonSchema } from "@mcp-sluice/schemas";
import { standInFor } from "@mcp-sluice/schemas/private";
import { z } from "zod";

// Registered, because a toolset may bring its own copy of the kit.
const STANDS_FOR = Symbol.for("mcp-sluice.stands-for");

export function asZodObject(schema: AnySchema): z.ZodType {
  if (schema instanceof z.ZodType) return schema;
  return Object.defineProperty(standInFor(toJsonSchema(schema)), STANDS_FOR, { value: schema });
}

/** The author's own schema, which does the checking. */
export function originalOf(input: AnySchema): AnySchema {
  return Reflect.get(input, STANDS_FOR) ?? input;
}
