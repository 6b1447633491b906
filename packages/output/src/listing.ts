// How the output parameters and `read_result` appear in tools/list.
import { BOUNDED_META, READ_TOOL_NAME, searchHint } from "@mcp-sluice/internal/mcp";
import type { Settings } from "./contract/options.js";
import {
  describeParams,
  OUTPUT_PARAMS,
  type OutputParam,
  type ParamSchema,
  READ_PARAMS,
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
  return {
    name: options.readToolName ?? READ_TOOL_NAME,
    title: "Read more",
    description:
      "Page, search or filter a truncated result by its id, without running its tool again.",
    inputSchema: {
      type: "object",
      properties: describeParams(READ_PARAMS, { ...options, maxMessageLength: 0 }),
      required: ["id"],
    },
    annotations: { readOnlyHint: true, openWorldHint: false },
  };
}
