// Each parameter is described once, here: how it is read, how it is listed and what it implies.
// A listing costs tokens on every turn, so the descriptions are as short as they can be.
import { FORMATS } from "@mcp-sluice/formatters";
import { ToolError } from "@mcp-sluice/internal/errors";
import { cutToCharacters } from "@mcp-sluice/internal/text";
import { type Budget, budgetOf, ceilingOf, MIN_BYTES, MIN_TOKENS } from "./budget.js";
import type { Settings } from "./options.js";

export type Args = Readonly<Record<string, unknown>>;

export type ParamSchema = { type: string; description?: string; enum?: string[] };

interface Param<Value> {
  /** Takes a value that is not null. Numbers and booleans may come as strings. */
  read(given: unknown, name: string, options: Settings): Value | undefined;
  schema: ParamSchema;
  /** The description, for a parameter whose default the author can set. */
  describeDefault?(budget: Budget, options: Settings): string;
  /** With it, even a result that fits is not passed on as it came. */
  changesResult?: true;
  /** It asks for something other than the data itself. */
  derivesAnswer?: true;
  /** Its answer would be wrong if the tool left out some of its rows. */
  needsAllRows?: true;
}

type Trait = "changesResult" | "derivesAnswer" | "needsAllRows";

const COMPUTES = { changesResult: true, derivesAnswer: true, needsAllRows: true } as const;

/** The readers of `result/readers`, in the order in which `read_as: "data"` tries them. */
export const READER_NAMES = [
  "html",
  "xml",
  "toml",
  "json",
  "jsonl",
  "python",
  "table",
  "tsv",
  "csv",
  "yaml",
  "log",
] as const;
export type ReaderName = (typeof READER_NAMES)[number];

const MAX_CONTEXT = 200;

/** The parameters that every tool takes. */
const OUTPUT = {
  jq_filter: {
    ...text("jq on the data", (filter) => filter.trim()),
    ...COMPUTES,
  },
  stats_only: { ...flag(), ...COMPUTES },
  stats_first: { ...flag(), changesResult: true, needsAllRows: true },
  max_message_length: {
    ...integer(0),
    changesResult: true,
    describeDefault: (_, { maxMessageLength = 0 }) => `Default ${maxMessageLength}; 0 is off`,
  },
  content_summary: { ...flag("Only ids and previews"), changesResult: true, derivesAnswer: true },
  max_output_bytes: {
    ...integer(MIN_BYTES, undefined, ceilingOf),
    describeDefault: ({ bytes }) => describeLimit(bytes),
  },
  max_output_tokens: {
    ...integer(MIN_TOKENS),
    describeDefault: ({ tokens }) => describeLimit(tokens),
  },
  output_format: { ...choice(FORMATS), changesResult: true },
  read_as: {
    ...choice(["data", ...READER_NAMES, "text"], "data finds the rows inside text"),
    changesResult: true,
    derivesAnswer: true,
  },
} satisfies Record<string, Param<unknown>>;

/** Those that a tool takes if it lists its fields, and has none of the same name. */
const SEARCH = {
  grep: { ...text("RE2; matching lines or rows"), ...COMPUTES },
  context: integer(0, "Lines round grep or line", () => MAX_CONTEXT),
  section: { ...text("A heading, definition or file, by name or line"), ...COMPUTES },
  query: { ...text("Words; gives the best passages"), ...COMPUTES },
} satisfies Record<string, Param<unknown>>;

/** Those that only `read_result` takes. */
const READING = {
  id: text(undefined),
  offset: integer(-Infinity, "Rows, or bytes of text; negative from the end"),
  line: integer(0),
  diff: { ...text("An earlier id; gives what changed since"), derivesAnswer: true },
} satisfies Record<string, Param<unknown>>;

type ValuesOf<Table extends Record<string, Param<unknown>>> = {
  [Name in keyof Table]?: ReturnType<Table[Name]["read"]>;
};

export type OutputParams = ValuesOf<typeof OUTPUT>;
export type OutputParam = keyof OutputParams;
export type CallParams = OutputParams & ValuesOf<typeof SEARCH>;
export type ReadParams = CallParams & ValuesOf<typeof READING>;
export type ReadParam = keyof ReadParams;

const PARAMS: Record<ReadParam, Param<unknown>> = { ...READING, ...SEARCH, ...OUTPUT };

// Object.keys has no way to know that these tables have no other keys.
export const OUTPUT_PARAMS: readonly OutputParam[] = Object.keys(OUTPUT) as OutputParam[];
const CALL_PARAMS: readonly ReadParam[] = Object.keys({
  ...OUTPUT,
  ...SEARCH,
}) as ReadParam[];
export const READ_PARAMS: readonly ReadParam[] = Object.keys(PARAMS) as ReadParam[];

export const LIMIT_PARAMS = ["max_output_bytes", "max_output_tokens"] as const;

/** The named parameters among a call's arguments, checked. */
export function parseParams(
  args: Args,
  options: Settings,
  names: readonly ReadParam[] = CALL_PARAMS,
): ReadParams {
  const params: Record<string, unknown> = {};
  for (const name of names) {
    const given = args[name] ?? undefined;
    if (given !== undefined) params[name] = PARAMS[name].read(given, name, options);
  }
  refuseConflicts(params);
  return params;
}

/** Ignoring one of these would give an answer to another question than was asked. */
function refuseConflicts({ line, offset, grep, query, context, section, diff }: ReadParams): void {
  const hasLine = line !== undefined;
  const conflicts: [unknown, string][] = [
    [hasLine && offset !== undefined, "line and offset each say where to start"],
    [grep && query, "grep and query are two ways to search"],
    [hasLine && (grep || query), "line does not narrow a search"],
    [hasLine && (section || diff), "line does not go with section or diff"],
    [section && diff, "diff compares whole results, and not a section"],
    [context && !grep && !hasLine, "context needs grep or line"],
  ];
  const [, problem] = conflicts.find(([applies]) => applies) ?? [];
  if (problem) {
    throw new ToolError("VALIDATION_ERROR", `${problem}.`, { suggestion: "Leave one out." });
  }
}

/**
 * Parts a call's arguments into Sluice's and the tool's. `isOwn` says whether the tool has a field.
 * One that takes fields that it does not list keeps the words for searching, which are common names.
 */
export function splitArguments(
  args: Args,
  isOwn: (name: string) => boolean,
  listsFields: boolean,
): Record<"ours" | "theirs", Args> {
  const takes = (name: string): boolean =>
    (Object.hasOwn(OUTPUT, name) || (listsFields && Object.hasOwn(SEARCH, name))) && !isOwn(name);
  const isOurs = ([name]: [string, unknown]): boolean =>
    takes(name) && (name !== "context" || ("grep" in args && takes("grep")));
  const entries = Object.entries(args);
  if (!entries.some(isOurs)) return { ours: {}, theirs: args };
  return {
    ours: Object.fromEntries(entries.filter(isOurs)),
    theirs: Object.fromEntries(entries.filter((entry) => !isOurs(entry))),
  };
}

/** Whether any parameter with this trait is switched on. */
export function anyGiven(params: ReadParams, trait: Trait): boolean {
  return READ_PARAMS.some((name) => params[name] && PARAMS[name][trait]);
}

/** JSON Schema properties for the named parameters. */
export function describeParams(
  names: readonly ReadParam[],
  options: Settings,
): Record<string, ParamSchema> {
  const budget = budgetOf({}, options);
  const describe = (param: Param<unknown>): ParamSchema => {
    const description = param.describeDefault?.(budget, options) ?? param.schema.description;
    const { type, enum: values } = param.schema;
    return { type, ...(description && { description }), ...(values && { enum: [...values] }) };
  };
  return Object.fromEntries(names.map((name) => [name, describe(PARAMS[name])]));
}

function text(
  description: string | undefined,
  tidy = (given: string): string => given,
): Param<string> {
  return {
    schema: { type: "string", description },
    read(given, name) {
      // A section may be named by the number of its line.
      if (typeof given === "number" && name === "section") return String(given);
      if (typeof given !== "string") throw invalid(name, "a string", given);
      return tidy(given) || undefined;
    },
  };
}

function flag(description?: string): Param<boolean> {
  return {
    schema: { type: "boolean", description },
    read(given, name) {
      if (typeof given === "boolean") return given;
      if (typeof given === "string" && /^(true|false)$/i.test(given)) return /^t/i.test(given);
      throw invalid(name, "true or false", given);
    },
  };
}

function integer(
  min: number,
  description?: string,
  maxOf: (options: Settings) => number = () => Infinity,
): Param<number> {
  return {
    schema: { type: "integer", description },
    read(given, name, options) {
      const max = maxOf(options);
      const value = typeof given === "string" && /^-?\d+$/.test(given) ? Number(given) : given;
      if (typeof value === "number" && Number.isInteger(value) && value >= min && value <= max) {
        return value;
      }
      const range = max === Infinity ? ` of at least ${min}` : ` from ${min} to ${max}`;
      throw invalid(name, `a whole number${min === -Infinity ? "" : range}`, given);
    },
  };
}

function choice<const Name extends string>(
  names: readonly Name[],
  description?: string,
): Param<Name> {
  return {
    schema: { type: "string", description, enum: [...names] },
    read(given, name) {
      const found = names.find((each) => typeof given === "string" && each === given.toLowerCase());
      if (!found) throw invalid(name, `one of ${names.join(", ")}`, given);
      return found;
    },
  };
}

function describeLimit(limit: number): string {
  return `Default ${limit === Infinity ? "none" : limit}`;
}

function invalid(name: string, expected: string, value: unknown): ToolError {
  const shown =
    typeof value === "number" || typeof value === "bigint" ? String(value) : JSON.stringify(value);
  const message = `${name} must be ${expected}, not ${cutToCharacters(shown, 40)}.`;
  return new ToolError("VALIDATION_ERROR", message, {
    suggestion: `Correct ${name}, or leave it out.`,
  });
}
