// Runs as much of a filter as it can on the shortcut, and the rest on real jq.
import { isContainer, type JsonValue } from "@mcp-sluice/internal/json";
import { serialize } from "../../contract/limits.js";
import type { Meter } from "../../contract/meter.js";
import type { Reading } from "../../result/readers/reader.js";
import { checkFilterText, outputsOf, type RealJq } from "./real-jq.js";
import { type Plan, plan } from "./shortcut/parse.js";
import { type Progress, runShortcut } from "./shortcut/run.js";
import { nodesIn } from "./shortcut/syntax.js";

const LONE_SURROGATE = /\\ud[89ab]..(?!\\ud[c-f])/i;

export interface FilterInput extends Pick<Reading, "json" | "textColumns"> {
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

  const nodes = planned.head.parts.slice(0, progress.done).flatMap(nodesIn);
  // Nothing is saved by stages that pass every row on whole.
  const narrows = nodes.some(({ type }) => type !== "pipe" && type !== "iterate");
  const computes = nodes.some(({ type }) => type === "builtin" || type === "operator");
  if (narrows && (!computes || printsAlike(progress.outputs))) {
    const outcome = jq(rest.filter, serialize(rest.input));
    // A syntax error must be reported in the caller's own filter, and not in the one made here.
    if (outcome.type !== "syntax") return outputsOf(outcome);
  }
  const written = json?.();
  // jq refuses a whole document for one lone surrogate, which the value has had replaced.
  const input = written === undefined || LONE_SURROGATE.test(written) ? serialize(value) : written;
  return outputsOf(jq(filter, input));
}

/** jq prints a tiny or huge number with an exponent if it computed it, and as written if it read it. */
export function printsAlike(value: JsonValue): boolean {
  if (typeof value !== "number") {
    return !isContainer(value) || Object.values(value).every(printsAlike);
  }
  return (
    Object.is(value, 0) || (Math.abs(value) >= 1e-4 && Math.abs(value) <= Number.MAX_SAFE_INTEGER)
  );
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
