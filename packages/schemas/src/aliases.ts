// Anthropic's API refuses every request if one tool has an argument such as `filter[name]`.
import { alternatives, type JsonSchema } from "./json-schema.js";

export const PORTABLE_NAME = /^[\w.-]{1,64}$/;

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
