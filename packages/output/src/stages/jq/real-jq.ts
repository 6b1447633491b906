// Gives a filter to real jq, and turns what comes back into values or errors.
import { ToolError } from "@mcp-sluice/internal/errors";
import { type JsonValue, MAX_DEPTH, parseAsWritten } from "@mcp-sluice/internal/json";
import { JQ_TIME_LIMIT_MS, MAX_FILTER_BYTES, serialize } from "../../contract/limits.js";
import { COUNTS, SUMS } from "./tallies.js";

const LIMITS = {
  time: `ran past the time limit of ${JQ_TIME_LIMIT_MS / 1000} s`,
  memory: "needs more than the memory limit of 2 GiB",
  output: "gave more than the output limit of 256 MiB",
  stack: `built a value nested far past the limit of ${MAX_DEPTH} levels`,
};

export const TALLY = /\b(?:count|sum)_by\b/;
const TALLIES = [
  `def count_by(f): map(f) | ${COUNTS};`,
  'def __amount: if type == "string" then error("sum_by got the text \\(tojson). Convert it with tonumber.") end;',
  `def sum_by(f; g): map({key: f, n: (g | __amount)}) | ${SUMS}; `,
].join(" ");

// What jq prints in place of a value that is too deep for it.
const TOO_DEEP = "<skipped: too deep>";

/** `input` is JSON text. When it is empty, the filter is only compiled. */
export type RealJq = (filter: string, input: string) => JqOutcome;

export type JqOutcome =
  /** One line of JSON for each output. */
  | { type: "outputs"; lines: string }
  | { type: "syntax" | "runtime"; message: string }
  | { type: "limit"; limit: keyof typeof LIMITS };

/** The same jq, in which each of these values is a variable. */
export function withVariables(jq: RealJq, named: { id: string; value: JsonValue }[]): RealJq {
  if (named.length === 0) return jq;
  const binding = `. as [${named.map(({ id }) => `$${id}`).join(", ")}] | .[-1] | `;
  return (filter, input) => {
    const values = [...named.map(({ value }) => serialize(value)), input];
    return without(binding, jq(binding + filter, `[${values.join()}]`));
  };
}

/** The same jq, with `count_by` and `sum_by`. */
export function withTallies(jq: RealJq): RealJq {
  return (filter, input) =>
    TALLY.test(filter) ? without(TALLIES, jq(TALLIES + filter, input)) : jq(filter, input);
}

/** jq quotes the line of an error, in which the caller should see only what they wrote. */
function without(added: string, outcome: JqOutcome): JqOutcome {
  return "message" in outcome
    ? { ...outcome, message: outcome.message.replaceAll(added, "").replace(/ {40,}/g, "") }
    : outcome;
}

/** Refuses a filter that cannot be handed to jq at all. */
export function checkFilterText(filter: string): void {
  if (Buffer.byteLength(filter) > MAX_FILTER_BYTES) {
    throw badFilter("it is longer than the limit of 16 KiB");
  }
  if (filter.includes("\0")) throw badFilter("it holds a NUL character; write \\u0000");
}

export function outputsOf(outcome: JqOutcome, parse = parseAsWritten): JsonValue[] {
  if (outcome.type === "limit") throw overJqLimit(outcome.limit);
  if (outcome.type === "syntax") throw badFilter(outcome.message);
  if (outcome.type !== "outputs") throw new ToolError("JQ_ERROR", `jq: ${outcome.message}`);
  try {
    return outcome.lines === "" ? [] : outcome.lines.split("\n").map((line) => parse(line));
  } catch (error) {
    throw outcome.lines.includes(TOO_DEEP) ? overJqLimit("stack") : error;
  }
}

export function overJqLimit(limit: keyof typeof LIMITS): ToolError {
  return new ToolError("LIMIT_EXCEEDED", `The jq filter ${LIMITS[limit]}.`, {
    suggestion: "Look for an endless loop, or narrow the filter with limit(n; ...).",
  });
}

function badFilter(reason: string): ToolError {
  return new ToolError("VALIDATION_ERROR", `The jq filter is invalid: ${reason}`, {
    suggestion: "Correct the filter. The language is jq 1.7.",
  });
}
