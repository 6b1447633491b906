// Runs the outer loops of a filter in slices, so that other calls are answered meanwhile.
import type { JsonValue } from "@mcp-sluice/internal/json";
import { arrayOf, sortKey, stream } from "./compile.js";
import { inSlices, type Meter } from "./meter.js";
import { arrangeInSlices } from "./order.js";
import { NeedsRealJq, type Node } from "./syntax.js";

/** The filter's outputs, or undefined if only jq can give them. */
export async function runShortcut(
  node: Node,
  input: JsonValue,
  { signal, isIncomplete }: Partial<Pick<Meter, "signal" | "isIncomplete">>,
): Promise<JsonValue[] | undefined> {
  signal?.throwIfAborted();
  try {
    return await through(node, [input], { steps: 0, isIncomplete, signal });
  } catch (error) {
    if (error instanceof NeedsRealJq) return undefined;
    throw error;
  }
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
    if (node.type === "sort_by" || node.type === "group_by") {
      const grouped = node.type === "group_by";
      return [await arrangeInSlices(grouped, sortKey(node.body), arrayOf(input), meter)];
    }
  }
  const filter = stream(node);
  const outputs: JsonValue[] = [];
  await inSlices(inputs, meter, (input) => filter(input, meter, outputs));
  return outputs;
}
