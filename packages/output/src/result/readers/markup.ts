// Parses XML or HTML into a tree. The parser knows no entity that a document declares, so none is
// ever fetched or expanded.
import { ToolError } from "@mcp-sluice/internal/errors";
import { onFirstUse } from "../../contract/library.js";

export interface Element {
  name: string;
  attributes: Record<string, string>;
  children: (Element | string)[];
}

export interface Tree {
  /** It has no name, and holds what stands at the top of the document. */
  top: Element;
  /** The first element whose end tag is missing, and the index at which that was noticed. */
  unclosed?: { name: string; index: number };
}

const library = /* @__PURE__ */ onFirstUse(() => import("htmlparser2"));

/** A `ToolError` if elements are nested deeper than `maxDepth`. */
export function parseMarkup(text: string, xmlMode: boolean, maxDepth: number): Tree | ToolError {
  const tree: Tree = { top: { name: "", attributes: {}, children: [] } };
  const open = [tree.top];
  let openedAt = -1;
  const parser = new (library().Parser)(
    {
      onopentag(name, attributes) {
        const element = { name, attributes, children: [] };
        open.at(-1)?.children.push(element);
        openedAt = parser.endIndex;
        if (open.push(element) > maxDepth + 1) parser.pause();
      },
      ontext(piece) {
        const children = open.at(-1)?.children ?? [];
        const last = children.at(-1);
        if (typeof last === "string") children[children.length - 1] = last + piece;
        else children.push(piece);
      },
      onclosetag(name, isImplied) {
        const closesItself =
          parser.endIndex === openedAt && text[openedAt - 1] === "/" && text[openedAt] === ">";
        if (isImplied && !closesItself) tree.unclosed ??= { name, index: parser.endIndex };
        openedAt = -1;
        open.pop();
      },
    },
    { xmlMode },
  );
  parser.end(text);
  if (open.length <= maxDepth + 1) return tree;
  const message = `The elements are nested deeper than the limit of ${maxDepth} levels.`;
  return new ToolError("LIMIT_EXCEEDED", message, { suggestion: "Read it as text." });
}

export function elementsOf({ children }: Element): Element[] {
  return children.filter((child) => typeof child !== "string");
}

/** All the text inside an element, without its tags. */
export function textIn(node: Element | string): string {
  return typeof node === "string" ? node : node.children.map(textIn).join("");
}
