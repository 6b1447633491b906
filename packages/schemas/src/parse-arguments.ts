import { ToolError } from "@mcp-sluice/internal/errors";
import { cutToCharacters, suggestName } from "@mcp-sluice/internal/text";
import type { z } from "zod";
import { exactSchema } from "./exact-schema.js";
import type { JsonSchema } from "./json-schema.js";
import { inspectArguments, type UnknownKey } from "./repair.js";

const MAX_ISSUES = 5;

const exactSchemas = new WeakMap<z.ZodType, JsonSchema>();

interface ParseOptions {
  /** Top-level names that the caller has already taken out, to suggest for a misspelt key. */
  alsoKnown?: readonly string[];
}

/**
 * Repairs arguments, then validates them. Rejects with a `VALIDATION_ERROR` for a wrong value and
 * for an unknown key, since a filter that is silently dropped gives a wrong answer.
 */
export async function parseArguments<Schema extends z.ZodType>(
  schema: Schema,
  args: unknown,
  options: ParseOptions = {},
): Promise<z.output<Schema>> {
  const exact = exactSchemas.get(schema) ?? exactSchema(schema, "input", { keepsAliases: true });
  exactSchemas.set(schema, exact);

  const { value, unknownKeys } = inspectArguments(args, exact);
  if (unknownKeys[0]) throw unknownKeyError(unknownKeys[0], options.alsoKnown ?? []);

  const result = await schema.safeParseAsync(value);
  if (result.success) return result.data;
  const { issues } = result.error;
  const lines = issues.slice(0, MAX_ISSUES).map(describeIssue);
  if (issues.length > MAX_ISSUES) lines.push(`and ${issues.length - MAX_ISSUES} more`);
  throw new ToolError("VALIDATION_ERROR", `Invalid arguments. ${lines.join("; ")}`, {
    suggestion: "Correct the named arguments and call again.",
  });
}

function describeIssue(issue: z.core.$ZodIssue): string {
  const message = issue.message.replace(/^Invalid input: /, "").replace(/undefined$/, "nothing");
  return issue.path.length > 0 ? `${issue.path.map(String).join(".")}: ${message}` : message;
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
