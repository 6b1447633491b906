import { defineTool, reply, type Tool, type ToolSettings } from "@mcp-sluice/kit";
import { z } from "zod";
import { AGENT_NAMES } from "../agents/names.js";
import type * as Queries from "../queries/index.js";
import type { Query } from "../queries/query.js";
import type { History, Scope } from "../reader/history.js";

export type Open = () => Promise<{ history: History; queries: typeof Queries }>;

// The first scan of gigabytes takes longer than the kit's default.
const TIMEOUT_MS = 300_000;

interface Definition<Shape extends z.ZodRawShape>
  extends Pick<
    ToolSettings,
    "name" | "title" | "description" | "meta" | "summaryFields" | "deferred" | "listParams"
  > {
  input: Shape;
  defaultScope?: Scope;
  /** The numeric fields that a terminal shows. It draws the first that a row has as a bar. */
  bars?: string[];
  /** The rows to show when the caller gives no limit. */
  shown?: number;
  query: (queries: typeof Queries) => Query<z.output<z.ZodObject<Shape>> & { shown: number }>;
}

// Rows are data already, so `read_as` is accepted but not listed.
const LISTED: ToolSettings["listParams"] = [
  "jq_filter",
  "stats_only",
  "stats_first",
  "max_message_length",
  "content_summary",
  "max_output_bytes",
  "max_output_tokens",
  "output_format",
];

const SELECTION = {
  scope: choice(["project", "session", "repository", "all"]).optional(),
  session_id: z.string().optional(),
  agent: choice([...AGENT_NAMES, "all"]).optional(),
  since: z.string().optional(),
  until: z.string().optional(),
};

/** A read-only tool with the parameters that select transcripts. Its description gains its scope. */
export function historyTool<Shape extends z.ZodRawShape>(
  open: Open,
  definition: Definition<Shape>,
): Tool {
  const {
    input,
    defaultScope = "project",
    shown = Infinity,
    bars,
    query,
    ...settings
  } = definition;
  return defineTool({
    listParams: LISTED,
    ...settings,
    description: `${settings.description} Default scope: ${defaultScope}.`,
    ...(bars && { meta: { ...settings.meta, "mcp-sluice/bars": bars } }),
    effect: "read",
    format: "jsonl",
    maxMessageLength: 500,
    timeoutMs: TIMEOUT_MS,
    input: z.object({ ...input, ...SELECTION }),
    async run(args, context) {
      const { history, queries } = await open();
      // The arguments hold the shape's fields, which TypeScript cannot see through a generic spread.
      const own = args as z.output<z.ZodObject<Shape>>;
      const answer = await query(queries)(history, { scope: defaultScope, ...own, shown }, context);
      if (!Array.isArray(answer.data) || answer.data.length > 0) return answer;
      // No rows are no text, which a client may show as nothing at all.
      return reply(answer.data, { ...answer, notes: ["No rows match.", ...(answer.notes ?? [])] });
    },
  });
}

/** An enum of lower-case values that takes them in any letter case, with `-` and `_` alike. */
export function choice<const Value extends string>(values: readonly Value[]): z.ZodType<Value> {
  const plain = (text: string): string => text.trim().toLowerCase().replaceAll("_", "-");
  const nearest = (given: unknown): unknown =>
    values.find((value) => typeof given === "string" && plain(value) === plain(given)) ?? given;
  return z.preprocess(nearest, z.enum(values));
}

export function limitParam(shown: number): z.ZodOptional<z.ZodInt> {
  return z.int().min(1).optional().describe(`Before jq. Unset: jq sees all, ${shown} shown`);
}
