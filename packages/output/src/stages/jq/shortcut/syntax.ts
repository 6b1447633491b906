// The filters that are answered without the jq process. Anything else is left to it.

export type Comparison = "==" | "!=" | "<" | "<=" | ">" | ">=";

export const BUILTIN_NAMES = [
  "length",
  "keys",
  "not",
  "add",
  "reverse",
  "floor",
  "round",
  "ascii_downcase",
] as const;
export type Builtin = (typeof BUILTIN_NAMES)[number];

/** What takes two values. For the named ones, those are the input and the argument. */
export type Operator = "+" | "-" | "*" | "/" | "startswith" | "endswith" | "contains";

/** What puts rows in the order of a key. `least` and `greatest` give a list of at most one row. */
export type Arrangement = "sorted" | "grouped" | "least" | "greatest";

export interface Regex {
  /** In RE2's syntax. */
  source: string;
  /** A bound on the steps that matching takes for each character. */
  size: number;
  /** Finds the strings for which only jq knows the answer. */
  unsure: RegExp | undefined;
}

export type Node =
  | { type: "literal"; value: null | boolean | number | string }
  | { type: "field"; key: string }
  | { type: "index"; index: number }
  | { type: "slice"; from: number | undefined; to: number | undefined }
  | { type: "iterate" }
  | { type: "builtin"; name: Builtin }
  | { type: "test"; regex: Regex }
  | { type: "pipe" | "comma" | "alternative" | "and" | "or"; parts: Node[] }
  | { type: "collect" | "select"; body: Node }
  | { type: "arrange"; how: Arrangement; body: Node }
  | { type: "operator"; operator: Operator; parts: [Node, Node] }
  | { type: "compare"; operator: Comparison; parts: [Node, Node] }
  | { type: "object"; keys: string[]; parts: Node[] };

/** Thrown for whatever only jq can answer, errors included. */
export class NeedsRealJq extends Error {}

/** Whether the filter gives exactly one output, whatever its input. */
export function hasOneOutput(node: Node): boolean {
  if (node.type === "pipe" || node.type === "compare") return node.parts.every(hasOneOutput);
  return node.type !== "iterate" && node.type !== "comma" && node.type !== "select";
}

/** The filter and every filter inside it. */
export function nodesIn(node: Node): Node[] {
  if ("body" in node) return [node, ...nodesIn(node.body)];
  return "parts" in node ? [node, ...node.parts.flatMap(nodesIn)] : [node];
}

/** Every key that the filter looks up. */
export function keysRead(filter: Node): string[] {
  return nodesIn(filter).flatMap((node) => (node.type === "field" ? [node.key] : []));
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
  const joinsParts =
    node.type === "operator" ? node.operator === "+" : ["comma", "object"].includes(node.type);
  if (!joinsParts) return Math.max(...node.parts.map(growthOf));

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

/** Whether the filter starts with `.[]`. */
export function takesEachRow(node: Node | undefined): boolean {
  return node?.type === "pipe" ? takesEachRow(node.parts[0]) : node?.type === "iterate";
}
