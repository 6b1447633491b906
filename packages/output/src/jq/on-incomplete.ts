// Runs the shortcut on rows of which only the fields that it names have been read.
import { isJsonObject, type JsonValue } from "@mcp-sluice/internal/json";
import { pace } from "@mcp-sluice/internal/process";
import type { IncompleteRows, RowsView } from "../core/content.js";
import { type Progress, runShortcut, runStages, type ShortcutOptions } from "./shortcut/run.js";
import { keysRead, type Node } from "./shortcut/syntax.js";

/** Until `complete` is called, the rows among the outputs may still lack fields. */
interface Early extends Progress {
  view: RowsView;
}

/** Undefined if the rows must be read whole, or if only jq can run the first stage. */
export async function runOnIncomplete(
  stages: Node[],
  rows: IncompleteRows,
  options: ShortcutOptions,
): Promise<Early | undefined> {
  const view = await rows.withFields([...new Set(stages.flatMap(keysRead))]);
  if (!view) return undefined;
  const progress = await runStages(
    stages,
    { outputs: [view.rows], done: 0 },
    { ...options, ...view },
  );
  return progress.done > 0 ? { ...progress, view } : undefined;
}

/** A filter's outputs for rows that are still text, or undefined if they cannot be had this way. */
export async function runOnText(
  filter: Node,
  rows: IncompleteRows,
  options: ShortcutOptions,
): Promise<JsonValue[] | undefined> {
  const { batches } = rows;
  const [first, ...rest] = stagesOf(filter);
  const mapsRows = first?.type === "collect" && stagesOf(first.body)[0]?.type === "iterate";
  if (!batches || !(mapsRows || first?.type === "iterate")) {
    const early = await runOnIncomplete([filter], rows, options);
    return early && complete(early);
  }

  // A filter that takes one row at a time runs on each batch, and the batch is then forgotten.
  const eachRow = mapsRows ? first.body : filter;
  const kept: JsonValue[] = [];
  for (const batch of batches()) {
    const early = await runOnIncomplete([eachRow], batch.rows, options);
    const some =
      (early && (await complete(early))) ?? (await runShortcut(eachRow, batch.whole(), options));
    if (!some) return undefined;
    for (const output of some) kept.push(output);
    await pace(options.signal);
  }
  return mapsRows ? runShortcut({ type: "pipe", parts: rest }, kept, options) : kept;
}

/** The keys by which a filter first goes into its input, and what it does with the value there. */
export function splitPath(filter: Node): { keys: string[]; rest: Node } {
  const [first, ...parts] = stagesOf(filter);
  if (first?.type === "field") {
    const { keys, rest } = splitPath({ type: "pipe", parts });
    return { keys: [first.key, ...keys], rest };
  }
  if (first?.type !== "collect") return { keys: [], rest: filter };
  const { keys, rest: body } = splitPath(first.body);
  return { keys, rest: { type: "pipe", parts: [{ type: "collect", body }, ...parts] } };
}

/** The outputs, with each incomplete row that stands anywhere in them replaced by the whole row. */
export async function complete({ outputs, view }: Early): Promise<JsonValue[] | undefined> {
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
