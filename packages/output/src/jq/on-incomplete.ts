// Runs the shortcut on rows of which only the fields that it names have been read.
import { isJsonObject, type JsonValue } from "@mcp-sluice/internal/json";
import { pace } from "@mcp-sluice/internal/process";
import type { IncompleteRows, RowsView } from "../core/content.js";
import { runShortcut } from "./shortcut/run.js";
import { keysRead, type Node } from "./shortcut/syntax.js";

/** A filter's outputs. Until `complete` is called, the rows among them may still lack fields. */
interface Outputs {
  outputs: JsonValue[];
  view?: RowsView;
}

/** Undefined if the rows must be read whole, or if only jq can give the answer. */
export async function runOnIncomplete(
  filter: Node,
  rows: IncompleteRows,
  signal?: AbortSignal,
): Promise<Outputs | undefined> {
  const { batches } = rows;
  const [first, ...rest] = stagesOf(filter);
  const mapsRows = first?.type === "collect" && stagesOf(first.body)[0]?.type === "iterate";
  if (!batches || !(mapsRows || first?.type === "iterate")) {
    const view = await rows.withFields([...new Set(keysRead(filter))]);
    const outputs = view && (await runShortcut(filter, view.rows, { signal, ...view }));
    return outputs && { outputs, view };
  }

  // A filter that takes one row at a time runs on each batch, and the batch is then forgotten.
  const eachRow = mapsRows ? first.body : filter;
  const kept: JsonValue[] = [];
  for (const batch of batches()) {
    const early = await runOnIncomplete(eachRow, batch.rows, signal);
    const some =
      (early && (await complete(early))) ?? (await runShortcut(eachRow, batch.whole(), { signal }));
    if (!some) return undefined;
    for (const output of some) kept.push(output);
    await pace(signal);
  }
  const outputs = mapsRows
    ? await runShortcut({ type: "pipe", parts: rest }, kept, { signal })
    : kept;
  return outputs && { outputs };
}

/** The outputs, with each incomplete row that stands anywhere in them replaced by the whole row. */
export async function complete({ outputs, view }: Outputs): Promise<JsonValue[] | undefined> {
  if (!view) return outputs;
  const found: JsonValue[] = [];
  collect(outputs, view, found);
  const whole = found.length > 0 ? await view.complete(found) : found;
  if (!whole) return undefined;
  if (whole === found) return outputs;
  const replacements = new Map(found.map((row, index) => [row, whole[index] ?? null]));
  return outputs.map((output) => replaced(output, replacements));
}

function collect(value: JsonValue, view: RowsView, found: JsonValue[]): void {
  if (typeof value !== "object" || value === null) return;
  if (!Array.isArray(value) && view.isIncomplete(value)) {
    found.push(value);
    return;
  }
  const items = Array.isArray(value) ? value : Object.values(value);
  for (const item of items) collect(item, view, found);
}

function replaced(value: JsonValue, replacements: Map<JsonValue, JsonValue>): JsonValue {
  const replacement = replacements.get(value);
  if (replacement) return replacement;
  if (Array.isArray(value)) return value.map((item) => replaced(item, replacements));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, replaced(item, replacements)]),
  );
}

function stagesOf(node: Node): Node[] {
  return node.type === "pipe" ? node.parts.flatMap(stagesOf) : [node];
}
