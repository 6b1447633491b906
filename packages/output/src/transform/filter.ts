import { ToolError } from "@mcp-sluice/internal/errors";
import { type JsonValue, jsonType } from "@mcp-sluice/internal/json";
import type { Content, Draft, Request, Source } from "../core/content.js";
import { runFilter } from "../jq/run-filter.js";
import { describeData } from "../read/find-data.js";
import { read, sourceOf } from "../read/read.js";
import { mentionUnreadData, unreadData } from "./read-as.js";

interface Input {
  source: Source;
  /** What to call it in a note. */
  name: string;
  notes?: string[];
}

/** The stage for `jq_filter`. */
export async function filter(draft: Draft, request: Request): Promise<Draft> {
  const { params, options, notes } = request;
  const program = params.jq_filter;
  if (!program) return draft;
  const attempt = async (source: Source): Promise<Draft | ToolError> => {
    try {
      const data = sourceOf(await runFilter(source, program, options), request);
      return { data, showRows: draft.showRows, unfiltered: source };
    } catch (error) {
      if (error instanceof ToolError && error.code === "JQ_ERROR") return error;
      throw error;
    }
  };

  // Many rows are filtered without being read whole, and then there is no content to look into.
  let content: Content | undefined;
  const first = await attempt({
    ...draft.data,
    read: async (purpose) => (content ??= await draft.data.read(purpose)),
  });
  if (!(first instanceof ToolError)) {
    const isMentioned = content && (await mentionUnreadData(content, draft, request));
    if (content?.kind === "text" && !isMentioned && !params.read_as) {
      notes.add("The result is not JSON, so jq got it as one string.");
    }
    return first;
  }

  content ??= await draft.data.read("filter");
  const advice = [describeInput(content.value)];
  for await (const other of otherInputs(content, draft, request)) {
    const answer = await attempt(other.source);
    if (answer instanceof ToolError) {
      advice.push(`It fails on ${other.name} too (${answer.message}).`);
      continue;
    }
    for (const note of other.notes ?? []) notes.add(note);
    notes.add(
      `The filter failed on the ${jsonType(content.value)}, so it was run on ${other.name}.`,
    );
    return answer;
  }
  throw new ToolError(first.code, first.message, { suggestion: advice.join(" ") });
}

/** What else a filter that failed may have been written for. */
async function* otherInputs(
  content: Content,
  draft: Draft,
  request: Request,
): AsyncGenerator<Input> {
  const twin = await draft.twin?.();
  const source = twin === undefined ? undefined : read(twin, { ...request, options: {} });
  if (source) yield { source, name: "the other form in which the server sent it" };
  const found =
    (await unreadData(content, request)) ??
    (source && (await unreadData(await source.read("rows"), request)));
  if (!found) return;
  const name = `${describeData(found)} in ${found.path ?? "its text"}`;
  yield { source: sourceOf(found.content, request), name, notes: found.notes };
}

function describeInput(input: JsonValue): string {
  if (Array.isArray(input)) return "The filter's input is one array: reach rows with .[] or map().";
  return `The filter's input is one ${jsonType(input)}.`;
}
