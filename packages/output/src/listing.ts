// How the output parameters and `read_result` appear in tools/list.
import { BOUNDED_META, knownClient, READ_TOOL_NAME, searchHint } from "@mcp-sluice/internal/mcp";
import type { Settings } from "./contract/options.js";
import {
  describeParams,
  OUTPUT_PARAMS,
  type OutputParam,
  type ParamSchema,
  type ReadParam,
} from "./contract/params.js";

const COMMON_PARAMS: OutputParam[] = [
  "jq_filter",
  "stats_only",
  "max_output_bytes",
  "output_format",
];

/** JSON Schema properties for the named parameters. By default, the four that help most. */
export function describeOutputParams(
  names: readonly OutputParam[] | "all" = COMMON_PARAMS,
  options: Settings = {},
): Record<string, ParamSchema> {
  return describeParams(names === "all" ? OUTPUT_PARAMS : names, options);
}

// The others are rarely needed, and work unlisted.
const LISTED_FOR_READING: ReadParam[] = [
  "id",
  "jq_filter",
  "grep",
  "context",
  "section",
  "query",
  "diff",
  "stats_only",
  "line",
  "offset",
  "read_as",
  "max_output_tokens",
];

const READING_HINTS: Partial<Record<ReadParam, string>> = {
  jq_filter:
    "jq on the data, also of CSV, XML or YAML. count_by(f) and sum_by(f;g) give [{key,count|sum}], largest first. $<id> is another result",
  stats_only: "Full profile; with grep, a tally of its first group",
  read_as: "log: rows; html: markdown; text: one string",
};

export const READ_TOOL_META = {
  ...BOUNDED_META,
  ...searchHint("next page, rest of a large or cut output"),
};

/** The `tools/list` entry of `read_result`. */
export function readResultTool(options: Settings = {}): {
  name: string;
  title: string;
  description: string;
  inputSchema: { type: "object"; properties: Record<string, ParamSchema>; required: string[] };
  annotations: { readOnlyHint: true; openWorldHint: false };
} {
  const forScripts: ReadParam[] = knownClient(options.clientName).runsScripts
    ? ["output_format"]
    : [];
  const properties = describeParams([...LISTED_FOR_READING, ...forScripts], options);
  for (const [name, description] of Object.entries(READING_HINTS)) {
    properties[name] = { type: properties[name]?.type ?? "string", description };
  }
  return {
    name: options.readToolName ?? READ_TOOL_NAME,
    title: "Read more",
    description:
      "Query a cut result by id. grep, section, query and stats_only also work on a first call.",
    inputSchema: {
      type: "object",
      properties,
      required: ["id"],
    },
    annotations: { readOnlyHint: true, openWorldHint: false },
  };
}
