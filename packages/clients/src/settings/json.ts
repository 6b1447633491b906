import { fieldsOf } from "@mcp-sluice/internal/json";
import { getNodeValue, type Node, type ParseError, parseTree } from "jsonc-parser";
import { type Document, type Path, type Place, type Span, unparsable } from "./document.js";

/** Reads JSON, which may have comments and trailing commas, or no value at all. */
export function readJsonDocument(text: string): Document {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const lines = text.slice(0, errors[0].offset).split("\n");
    const column = (lines.at(-1)?.length ?? 0) + 1;
    throw unparsable(`is not valid JSON at line ${lines.length}, column ${column}`);
  }
  if (root && root.type !== "object") throw unparsable("must hold one JSON object");

  const find = (path: Path): Place | undefined => {
    const node = path.reduce(childOf, root);
    return node && placeOf(node);
  };
  return { text, value: fieldsOf(root && getNodeValue(root)), find };
}

function childOf(node: Node | undefined, key: string | number): Node | undefined {
  if (node?.type === "array") return node.children?.[Number(key)];
  // Of two equal keys, clients take the last.
  return node?.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
}

function placeOf(node: Node): Place {
  const entry = node.parent?.type === "property" ? node.parent : node;
  return {
    value: spanOf(node),
    entry: spanOf(entry),
    siblings: entry.parent?.children?.map(spanOf),
    children: (node.children ?? []).map(spanOf),
    neighbour: (key, value) => `${JSON.stringify(key)}: ${value}`,
  };
}

function spanOf({ offset, length }: Node): Span {
  return { start: offset, end: offset + length };
}
