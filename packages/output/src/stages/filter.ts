import { ToolError } from "@mcp-sluice/internal/errors";
import { jsonType, type JsonValue } from "@mcp-sluice/internal/json";
import { idsIn, resultNotFound } from "../contract/store.js";
import { valueResult } from "../result/create.js";
import { describeData } from "../result/find-data.js";
import { type Draft, filterInputOf } from "./draft.js";
import { checkLiterals, doubtsMetBy, runGuarded } from "./jq/doubts.js";
import { checkFields, describeInput } from "./jq/fields.js";
import { checkFilterText, withVariables } from "./jq/real-jq.js";
import { type FilterInput, runFilter } from "./jq/run-filter.js";
import { dataIn, notesOn, readAs } from "./read-as.js";
import type { Request } from "./request.js";

// These take a text apart, so the caller knows that the input is one.
const FOR_TEXT =
  /\b(?:splits?|scan|capture|match|test|contains|indices|index|[lr]trimstr|g?sub|fromjson|utf8bytelength)\b|\/\s*"/;

const NAME_ITS_KIND = 'If it is data, name its kind in read_as, such as "csv".';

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
      const answer = asOneValue(runChecked(input, program, request));
      return { result: valueResult(answer), showRows: draft.showRows, unfiltered: input.value };
    } catch (error) {
      if (error instanceof ToolError && error.code === "JQ_ERROR") return error;
      throw error;
    }
  };

  const input = filterInputOf(draft, notes);
  const isUnrecognised = input.isText && !params.read_as;
  if (isUnrecognised) {
    // On damaged data, a filter such as `length` would answer about its characters.
    const { problem } = dataIn(draft, request);
    if (problem && !FOR_TEXT.test(program)) throw problem;
  }
  const first = attempt(input);
  if (!(first instanceof ToolError)) {
    if (isUnrecognised) {
      notes.add(`The result is not plainly data, so jq got it as one string. ${NAME_ITS_KIND}`);
    }
    return first;
  }

  const advice = [first.suggestion || describeInput(input.value)];
  if (isUnrecognised) advice.push(NAME_ITS_KIND);
  const tried = draft.found ? describeData(draft.found) : `the ${jsonType(input.value)}`;
  for (const other of otherInputs(draft, request)) {
    // `map(.n)?` gives nothing on any text, which must not hide why it failed on the data.
    if (other.input.isText && draft.found && !FOR_TEXT.test(program) && program.includes("?")) {
      continue;
    }
    const answer = attempt(other.input);
    if (answer instanceof ToolError) {
      if (!other.input.isText) advice.push(`It fails on ${other.name} too (${answer.message}).`);
      continue;
    }
    for (const note of draft.found ? notesOn(draft.found) : []) notes.delete(note);
    for (const note of other.notes ?? []) notes.add(note);
    notes.add(`The filter failed on ${tried}, so it was run on ${other.name}.`);
    return answer;
  }
  // What the tool or the reader noted, such as a line that was taken for the header, may be the cause.
  throw new ToolError(first.code, first.message, { suggestion: [...advice, ...notes].join(" ") });
}

/** Runs a filter with the other results that it names, and refuses what jq would get wrong in silence. */
function runChecked(input: FilterInput, program: string, request: Request): JsonValue[] {
  const { meter, notes } = request;
  const named = idsIn(program).map((id) => ({ id, ...inputNamed(id, request) }));
  const jq = withVariables(request.jq, named);
  const all = [input, ...named];
  checkFilterText(program);
  // In XML, one name can stand for text at one path and for a number at another.
  if (input.textColumns && Array.isArray(input.value) && named.length === 0) {
    checkLiterals(program, input.value);
  }
  const doubts = all.flatMap(({ value, textColumns }) => doubtsMetBy(program, value, textColumns));
  const guarded = doubts.length > 0 ? runGuarded(input.value, program, doubts, jq) : undefined;
  const outputs = guarded ?? runFilter(input, program, { meter, jq });
  const whole = named.length > 0 ? all.map(({ value }) => value) : input.value;
  const note = checkFields(program, whole, asOneValue(outputs));
  if (note) notes.add(note);
  return outputs;
}

function inputNamed(id: string, request: Request): FilterInput {
  const result = request.others.get(id);
  if (!result) throw resultNotFound(id);
  const params = { jq_filter: request.params.jq_filter };
  return filterInputOf(readAs({ result }, { ...request, params }), request.notes);
}

/** A filter's answer: its one output, or else the list of its outputs. */
export function asOneValue(outputs: JsonValue[]): JsonValue {
  return outputs.length === 1 ? (outputs[0] ?? null) : outputs;
}

/** What else a filter that failed may have been written for. */
function* otherInputs(draft: Draft, request: Request): Generator<OtherInput> {
  const { unread } = draft;
  if (unread) {
    const input = filterInputOf(unread, request.notes);
    yield { input, name: input.isText ? "the text" : "the JSON round it" };
  }
  const { result, twin } = unread ?? draft;
  if (
    !unread &&
    typeof result.value() === "string" &&
    result.asText().structure().kind === "service log"
  ) {
    const { found } = result.dataInside("log", request.notes);
    if (found) yield { input: found.reading, name: "the log's rows" };
  }
  if (!twin) return;
  const { found } = dataIn({ result: twin }, request);
  if (found) {
    const name = `${describeData(found)} in ${found.path ?? "its text"}`;
    yield { input: found.reading, name, notes: found.notes };
  }
  const input = filterInputOf({ result: twin }, request.notes);
  yield { input, name: "the other form in which the server sent it" };
}
