import { ToolError } from "@mcp-sluice/internal/errors";
import { cutToCharacters, suggestName } from "@mcp-sluice/internal/text";
import type { z } from "zod";
import { type AnySchema, check, jsonSchemaOf, type TypeOf } from "./any-schema.js";
import type { JsonSchema } from "./json-schema.js";
import { inspectArguments, type UnknownKey } from "./repair.js";

const MAX_ISSUES = 5;

const exactSchemas = new WeakMap<AnySchema, JsonSchema>();

interface ParseOptions {
  /** Top-level names that the caller has already taken out, to suggest for a misspelt key. */
  alsoKnown?: readonly string[];
}

/**
 * Repairs arguments, then validates them. Rejects with a `VALIDATION_ERROR` for a wrong value and
 * for an unknown key, since a filter that is silently dropped gives a wrong answer.
 *
 * @example
 * ```ts
 * import { parseArguments } from "@mcp-sluice/schemas";
 * import { z } from "zod";
 *
 * await parseArguments(z.object({ limit: z.number() }), { limit: "20" }); // => { limit: 20 }
 * ```
 */
export function parseArguments<Schema extends z.ZodType>(
  schema: Schema,
  args: unknown,
  options?: ParseOptions,
): Promise<z.output<Schema>>;
export function parseArguments<Schema extends AnySchema>(
  schema: Schema,
  args: unknown,
  options?: ParseOptions,
): Promise<TypeOf<Schema>>;
export async function parseArguments(
  schema: AnySchema,
  args: unknown,
  options: ParseOptions = {},
): Promise<unknown> {
  const exact = exactSchemas.get(schema) ?? jsonSchemaOf(schema, "input", { keepsAliases: true });
  exactSchemas.set(schema, exact);

  const { value, unknownKeys } = inspectArguments(args, exact);
  if (unknownKeys[0]) throw unknownKeyError(unknownKeys[0], options.alsoKnown ?? []);

  const outcome = await check(schema, value);
  if (!outcome.problems) return outcome.value;
  const { problems } = outcome;
  const lines = problems.slice(0, MAX_ISSUES);
  if (problems.length > MAX_ISSUES) lines.push(`and ${problems.length - MAX_ISSUES} more`);
  throw new ToolError("VALIDATION_ERROR", `Invalid arguments. ${lines.join("; ")}`, {
    suggestion: "Correct the named arguments and call again.",
  });
}

function unknownKeyError({ path, known }: UnknownKey, alsoKnown: readonly string[]): ToolError {
  const key = cutToCharacters(path.at(-1) ?? "", 100);
  const name = [...path.slice(0, -1), key].join(".");
  const candidates = path.length === 1 ? [...known, ...alsoKnown] : known;
  const suggestion = alsoKnown.includes(key)
    ? `Put "${key}" at the top level of the arguments.`
    : suggestName(key, candidates);
  return new ToolError("VALIDATION_ERROR", `Unknown argument "${name}".`, { suggestion });
}
