import { ToolError } from "@mcp-sluice/internal/errors";
import { jsonType, type JsonValue } from "@mcp-sluice/internal/json";
import { valueResult } from "../result/create.js";
import { describeData } from "../result/find-data.js";
import { type Draft, filterInputOf } from "./draft.js";
import { type FilterInput, runFilter } from "./jq/run-filter.js";
import { mentionUnreadData, unreadData } from "./read-as.js";
import type { Request } from "./request.js";

interface OtherInput {
  input: FilterInput;
  /** What to call it in a note. */
  name: string;
  notes?: string[];
}

/** The stage for `jq_filter`. */
export function filter(draft: Draft, request: Request): Draft {
  const { params, notes } = request;
  const program = params.jq_filter;
  if (!program) return draft;
  const attempt = (input: FilterInput): Draft | ToolError => {
    try {
      const result = valueResult(asOneValue(runFilter(input, program, request)));
      return { result, showRows: draft.showRows, unfiltered: input.value };
    } catch (error) {
      if (error instanceof ToolError && error.code === "JQ_ERROR") return error;
      throw error;
    }
  };

  const input = filterInputOf(draft, notes);
  const first = attempt(input);
  if (!(first instanceof ToolError)) {
    if (!mentionUnreadData(draft, request) && input.isText && !params.read_as) {
      notes.add("The result is not JSON, so jq got it as one string.");
    }
    return first;
  }

  const advice = [describeInput(input.value)];
  for (const other of otherInputs(draft, request)) {
    const answer = attempt(other.input);
    if (answer instanceof ToolError) {
      advice.push(`It fails on ${other.name} too (${answer.message}).`);
      continue;
    }
    for (const note of other.notes ?? []) notes.add(note);
    notes.add(`The filter failed on the ${jsonType(input.value)}, so it was run on ${other.name}.`);
    return answer;
  }
  throw new ToolError(first.code, first.message, { suggestion: advice.join(" ") });
}

/** A filter's answer: its one output, or else the list of its outputs. */
export function asOneValue(outputs: JsonValue[]): JsonValue {
  return outputs.length === 1 ? (outputs[0] ?? null) : outputs;
}

/** What else a filter that failed may have been written for. */
function* otherInputs({ result, twin }: Draft, request: Request): Generator<OtherInput> {
  if (twin) {
    const input = filterInputOf({ result: twin }, request.notes);
    yield { input, name: "the other form in which the server sent it" };
  }
  const found = unreadData(result, request) ?? (twin && unreadData(twin, request));
  if (!found) return;
  const name = `${describeData(found)} in ${found.path ?? "its text"}`;
  yield { input: found.reading, name, notes: found.notes };
}

function describeInput(input: JsonValue): string {
  if (Array.isArray(input)) return "The filter's input is one array: reach rows with .[] or map().";
  return `The filter's input is one ${jsonType(input)}.`;
}
