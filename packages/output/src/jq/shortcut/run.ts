// Runs the outer loops of a filter in slices, so that other calls are answered meanwhile.
import type { JsonValue } from "@mcp-sluice/internal/json";
import { arrayOf } from "./builtins.js";
import { sortKey, stream } from "./compile.js";
import { inSlices, type Meter } from "./meter.js";
import { arrangeInSlices } from "./order.js";
import { NeedsRealJq, type Node } from "./syntax.js";

export type ShortcutOptions = Pick<Meter, "matches"> &
  Partial<Pick<Meter, "signal" | "isIncomplete">>;

/** The outputs of a pipeline's first `done` stages. */
export interface Progress {
  outputs: JsonValue[];
  done: number;
}

/** Runs the stages that are not done yet, up to the first that only jq can answer. */
export async function runStages(
  stages: Node[],
  { outputs, done }: Progress,
  { matches, signal, isIncomplete }: ShortcutOptions,
): Promise<Progress> {
  signal?.throwIfAborted();
  const meter = { steps: 0, isIncomplete, matches, signal };
  let progress = { outputs, done };
  try {
    for (const stage of stages.slice(done)) {
      progress = {
        outputs: await through(stage, progress.outputs, meter),
        done: progress.done + 1,
      };
    }
  } catch (error) {
    if (!(error instanceof NeedsRealJq)) throw error;
  }
  return progress;
}

/** The filter's outputs, or undefined if only jq can give them. */
export async function runShortcut(
  filter: Node,
  input: JsonValue,
  options: ShortcutOptions,
): Promise<JsonValue[] | undefined> {
  const { outputs, done } = await runStages([filter], { outputs: [input], done: 0 }, options);
  return done === 1 ? outputs : undefined;
}

async function through(node: Node, inputs: JsonValue[], meter: Meter): Promise<JsonValue[]> {
  if (node.type === "pipe") {
    let values = inputs;
    for (const stage of node.parts) values = await through(stage, values, meter);
    return values;
  }
  if (inputs.length === 1) {
    const [input = null] = inputs;
    if (node.type === "iterate" && Array.isArray(input)) return input;
    if (node.type === "collect") return [await through(node.body, inputs, meter)];
    if (node.type === "arrange") {
      return [await arrangeInSlices(node.how, sortKey(node.body), arrayOf(input), meter)];
    }
  }
  const filter = stream(node);
  const outputs: JsonValue[] = [];
  await inSlices(inputs, meter, (input) => filter(input, meter, outputs));
  return outputs;
}
