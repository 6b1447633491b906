import { ToolError } from "@mcp-sluice/internal/errors";
import { type JsonValue, jsonType } from "@mcp-sluice/internal/json";
import type { Draft, Request, Source } from "../core/content.js";
import { runFilter } from "../jq/run-filter.js";
import { sourceOf } from "../read/read.js";

/** The stage for `jq_filter`. */
export async function filter(draft: Draft, request: Request): Promise<Draft> {
  const { params, options, notes } = request;
  if (!params.jq_filter) return draft;
  const input: Source = {
    ...draft.data,
    async read(purpose) {
      const content = await draft.data.read(purpose);
      if (content.kind === "text") notes.add("The result is not JSON, so jq got it as one string.");
      return content;
    },
  };
  try {
    const data = sourceOf(await runFilter(input, params.jq_filter, options), request);
    return { data, showRows: draft.showRows, unfiltered: draft.data };
  } catch (error) {
    if (!(error instanceof ToolError) || error.code !== "JQ_ERROR") throw error;
    const { value } = await draft.data.read("filter");
    throw new ToolError(error.code, error.message, { suggestion: describeInput(value) });
  }
}

function describeInput(input: JsonValue): string {
  if (Array.isArray(input)) return "The filter's input is one array: reach rows with .[] or map().";
  return `The filter's input is one ${jsonType(input)}.`;
}
