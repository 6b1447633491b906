import { fieldsOf } from "@mcp-sluice/internal/json";
import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import { type Document, type Path, type Place, type Span, unparsable } from "./document.js";

/** Reads TOML. A value has a place whether it stands in a table, under a dotted key or inline. */
export function readTomlDocument(text: string): Document {
  const program = parse(text);
  const places = new Map<string, Place>();

  function visit(pair: AST.TOMLKeyValue, table: Path, siblings?: Span[]): void {
    const { key, value } = pair;
    const path = [...table, ...getStaticTOMLValue(key)];
    const pairs = value.type === "TOMLInlineTable" ? value.body : [];
    const children = (value.type === "TOMLArray" ? value.elements : pairs).map(spanOf);
    const dottedStart = text.slice(key.range[0], key.keys.at(-1)?.range[0]);
    places.set(JSON.stringify(path), {
      value: spanOf(value),
      entry: spanOf(pair),
      siblings,
      children,
      neighbour: (name, content) => `${dottedStart}${name} = ${content}`,
    });
    for (const inner of pairs) visit(inner, path, children);
  }

  for (const node of program.body[0].body) {
    if (node.type === "TOMLKeyValue") visit(node, []);
    else for (const pair of node.body) visit(pair, node.resolvedKey);
  }
  const value = fieldsOf(getStaticTOMLValue(program));
  return { text, value, find: (path) => places.get(JSON.stringify(path)) };
}

function parse(text: string): AST.TOMLProgram {
  try {
    return parseTOML(text, { tomlVersion: "1.1" });
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    throw unparsable(`is not valid TOML at line ${error.lineNumber}, column ${error.column + 1}`);
  }
}

function spanOf({ range: [start, end] }: { range: [number, number] }): Span {
  return { start, end };
}
