// Runs as much of a filter as it can on the shortcut, and the rest on real jq.
import type { JsonValue } from "@mcp-sluice/internal/json";
import { serialize } from "../../contract/limits.js";
import type { Meter } from "../../contract/meter.js";
import type { Reading } from "../../result/readers/reader.js";
import { checkFilterText, outputsOf, type RealJq } from "./real-jq.js";
import { type Plan, plan } from "./shortcut/parse.js";
import { type Progress, runShortcut } from "./shortcut/run.js";
import { nodesIn } from "./shortcut/syntax.js";
import { keepsSpelling } from "./spelling.js";

const LONE_SURROGATE = /\\ud[89ab]..(?!\\ud[c-f])/i;

export interface FilterInput extends Pick<Reading, "json"> {
  value: JsonValue;
  /** The value is a text that is not JSON. */
  isText?: true;
}

/** The list of a filter's outputs. */
export function runFilter(
  { value, json }: FilterInput,
  filter: string,
  { meter, jq }: { meter: Meter; jq: RealJq },
): JsonValue[] {
  checkFilterText(filter);
  const planned = plan(filter);
  const progress = runShortcut(planned.head.parts, { outputs: [value], done: 0 }, meter);
  const rest = restOf(planned, progress);
  if (!rest) return progress.outputs;

  const written = json?.();
  const stages = planned.head.parts.slice(0, progress.done);
  // Nothing is saved by stages that pass every row on whole.
  const narrows = stages.flatMap(nodesIn).some(({ type }) => type !== "pipe" && type !== "iterate");
  if (narrows && keepsSpelling(progress.outputs, stages, written)) {
    const outcome = jq(rest.filter, serialize(rest.input));
    // A syntax error must be reported in the caller's own filter, and not in the one made here.
    if (outcome.type !== "syntax") return outputsOf(outcome);
  }
  // jq refuses a whole document for one lone surrogate, which the value has had replaced.
  const input = written === undefined || LONE_SURROGATE.test(written) ? serialize(value) : written;
  return outputsOf(jq(filter, input));
}

/** The filter and the input with which jq can go on from here. Undefined if nothing is left. */
export function restOf(
  { tails, tail: last }: Plan,
  { outputs, done }: Progress,
): { filter: string; input: JsonValue } | undefined {
  const tail = tails[done] ?? last;
  if (tail === undefined) return undefined;
  return outputs.length === 1
    ? { filter: `. | ${tail}`, input: outputs[0] ?? null }
    : { filter: `.[] | ${tail}`, input: outputs };
}
