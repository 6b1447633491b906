// The filters that are answered without the jq process. Anything else is left to it.

export type Comparison = "==" | "!=" | "<" | "<=" | ">" | ">=";

export type Node =
  | { type: "literal"; value: null | boolean | number | string }
  | { type: "field"; key: string }
  | { type: "index"; index: number }
  | { type: "slice"; from: number | undefined; to: number | undefined }
  | { type: "iterate" | "length" | "keys" | "not" }
  | { type: "pipe" | "comma" | "and" | "or"; parts: Node[] }
  | { type: "collect" | "select" | "sort_by" | "group_by"; body: Node }
  | { type: "compare"; operator: Comparison; parts: [Node, Node] }
  | { type: "object"; keys: string[]; parts: Node[] };

/** Thrown for whatever only jq can answer, errors included. */
export class NeedsRealJq extends Error {}

/** JavaScript lists such keys first, whereas jq keeps the order in which they were written. */
export function isIntegerKey(key: string): boolean {
  return /^\d+$/.test(key);
}

/** Whether the filter gives exactly one output, whatever its input. */
export function hasOneOutput(node: Node): boolean {
  if (node.type === "pipe" || node.type === "compare") return node.parts.every(hasOneOutput);
  return node.type !== "iterate" && node.type !== "comma" && node.type !== "select";
}

/** Every key that the filter looks up. */
export function keysRead(node: Node): string[] {
  if (node.type === "field") return [node.key];
  if ("body" in node) return keysRead(node.body);
  return "parts" in node ? node.parts.flatMap(keysRead) : [];
}

/**
 * A bound on how many times its input's size a filter can build. `[.,.] | [.,.] | …` doubles at
 * each stage, and must run where memory and time are capped.
 */
export function growthOf(node: Node): number {
  if ("body" in node) return growthOf(node.body);
  if (!("parts" in node)) return 1;
  if (node.type === "pipe") {
    return node.parts.reduce((product, part) => product * growthOf(part), 1);
  }
  if (node.type !== "comma" && node.type !== "object") return Math.max(...node.parts.map(growthOf));

  // Different fields are different parts of the input, so together they are no larger than it.
  const fields = new Set<string>();
  let growth = 0;
  for (const part of node.parts) {
    const first = part.type === "pipe" ? part.parts[0] : part;
    const isNewField = first?.type === "field" && growthOf(part) === 1 && !fields.has(first.key);
    if (isNewField) fields.add(first.key);
    else growth += growthOf(part);
  }
  return Math.max(1, growth + Math.min(1, fields.size));
}
