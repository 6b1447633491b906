// The other names under which an argument may arrive.
import { isDeepStrictEqual } from "node:util";
import { ToolError } from "@mcp-sluice/internal/errors";
import { isRecord } from "@mcp-sluice/internal/json";
import { alternatives, type JsonSchema } from "./json-schema.js";

// Anthropic's API refuses every request if one tool has an argument such as `filter[name]`.
export const PORTABLE_NAME = /^[\w.-]{1,64}$/;

/** The keyword in which a field declares other names for itself. They are accepted, not listed. */
export const DECLARED_ALIASES = "x-aliases";

/** For each argument whose name is not portable, the name under which it is listed. */
export function aliasesOf(schema: JsonSchema): Map<string, string> {
  const names = new Set(
    alternatives(schema, schema).flatMap(({ properties = {} }) => Object.keys(properties)),
  );
  const aliases = new Map<string, string>();
  for (const name of [...names].filter((each) => !PORTABLE_NAME.test(each))) {
    const stem = name.replace(/[^\w.-]/g, "_").slice(0, 60) || "_";
    let alias = stem;
    for (let count = 2; names.has(alias); count++) alias = `${stem}${count}`;
    names.add(alias);
    aliases.set(name, alias);
  }
  return aliases;
}

/**
 * The object with each declared alias under its field's name. An alias that contradicts its field
 * is refused.
 */
export function withoutDeclaredAliases(
  given: Record<string, unknown>,
  { properties = {} }: JsonSchema,
): Record<string, unknown> {
  const value = { ...given };
  for (const [name, field] of Object.entries(properties)) {
    const aliases = isRecord(field) ? field[DECLARED_ALIASES] : undefined;
    for (const alias of Array.isArray(aliases) ? aliases.map(String) : []) {
      if (!Object.hasOwn(value, alias) || Object.hasOwn(properties, alias)) continue;
      value[name] ??= value[alias];
      if (!isDeepStrictEqual(value[name], value[alias] ?? value[name])) {
        throw new ToolError(
          "VALIDATION_ERROR",
          `"${alias}" is another name for "${name}", and the two differ.`,
          {
            suggestion: "Give only one of them.",
          },
        );
      }
      delete value[alias];
    }
  }
  return value;
}
