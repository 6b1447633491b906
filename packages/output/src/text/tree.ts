// The top of an indented tree, such as a browser's snapshot of a page.
import { type Line, linesOf } from "../result/lines.js";
import { indentOf, trackParents } from "./indentation.js";
import type { Section } from "./section.js";

const MAX_DEPTH = 8;
const MAX_NODES = 5000;
const SAMPLE_LENGTH = 200_000;
// More siblings of one shape than this are a list, of which the first stands for all.
const MAX_ALIKE = 8;

// An accessibility tree has many levels that only wrap others, and gives a link's address a line.
const SAYS_NOTHING = /^\s*- (?:generic(?: \[[^\]]*\])*:?$|\/url:)|^```/;

export type Branch = Pick<Section, "line" | "title" | "rank">;

interface Node extends Branch {
  /** Its children, by their shape. */
  groups: Map<string, { nodes: Node[]; count: number }>;
}

/** In a tree nearly every line is indented, at several depths. */
export function isTree(whole: string): boolean {
  const parentsOf = trackParents();
  let [lines, nested, deepest] = [0, 0, 0];
  for (const line of linesOf(whole.slice(0, SAMPLE_LENGTH))) {
    if (line.text.trim() === "") continue;
    const depth = parentsOf(line).length;
    lines++;
    if (depth > 0) nested++;
    deepest = Math.max(deepest, depth);
  }
  return nested > lines * 0.8 && deepest >= 2;
}

export function branchesOf(whole: string): Branch[] {
  const root: Node = { line: 0, title: "", rank: -1, groups: new Map() };
  const parentsOf = trackParents();
  const nodes = new Map<Line, Node>();
  for (const line of linesOf(whole)) {
    const above = parentsOf(line).at(-1);
    const parent = above ? nodes.get(above) : root;
    const text = line.text.slice(0, 200);
    if (!parent || parent.rank >= MAX_DEPTH || indentOf(text) === -1) continue;
    if (SAYS_NOTHING.test(text)) {
      nodes.set(line, parent);
      continue;
    }
    const shape = /\p{L}\S*/u.exec(text.replace(/"[^"]*"|\S*\d\S*/g, ""))?.[0] ?? "";
    const group = parent.groups.get(shape) ?? { nodes: [], count: 0 };
    if (++group.count > MAX_ALIKE || nodes.size > MAX_NODES * (MAX_DEPTH - parent.rank)) continue;
    parent.groups.set(shape, group);
    const rank = parent.rank + 1;
    const title =
      " ".repeat(rank) +
      text
        .slice(indentOf(text))
        .trimEnd()
        .replace(/^- | \[cursor=\w+\]|:$/g, "");
    const node = { line: line.number, title, rank, groups: new Map() };
    group.nodes.push(node);
    nodes.set(line, node);
  }
  return below(root);
}

function below({ groups }: Node): Branch[] {
  return [...groups.values()].flatMap(({ nodes, count }) => {
    const [first] = nodes;
    if (!first || count <= MAX_ALIKE) return nodes.flatMap((node) => [node, ...below(node)]);
    const title = first.title.replace(/^ */, `$&first of ${count}: `);
    // A line that stands for many says more than the others of its depth.
    return [{ ...first, title, rank: first.rank - 0.5 }, ...below(first)];
  });
}
