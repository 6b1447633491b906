// Code becomes pieces of text with class names, and never markup.
import type { RootContent } from "hast";
import { common, createLowlight } from "lowlight";
import { visible } from "../visible.js";
import type { Line } from "./lines.js";

// Minified code would hold up the page, and gains little from colour.
export const MAX_LINE_CHARACTERS = 1000;

const lowlight = createLowlight(common);

export interface Piece {
  text: string;
  classes: string;
}

/** Each side is coloured as one text, since a comment or a string may span lines. */
export function colour(lines: Line[], path = ""): Map<Line, Piece[]> {
  const language = path.split(/[./]/).at(-1)?.toLowerCase() ?? "";
  const canColour =
    lowlight.registered(language) && lines.every(({ text }) => text.length <= MAX_LINE_CHARACTERS);
  const coloured = new Map<Line, Piece[]>();
  for (const other of ["added", "removed"]) {
    const side = lines.filter(({ kind }) => kind !== other);
    const text = side.map((line) => visible(line.text)).join("\n");
    const pieces = canColour
      ? lowlight.highlight(language, text).children.flatMap((node) => piecesOf(node, ""))
      : [{ text, classes: "" }];
    const rows = linesOf(pieces);
    for (const [index, line] of side.entries()) {
      coloured.set(line, rows[index] ?? []);
    }
  }
  return coloured;
}

function piecesOf(node: RootContent, classes: string): Piece[] {
  if (node.type === "text") return [{ text: node.value, classes }];
  if (node.type !== "element") return [];
  const own = [node.properties.className].flat().join(" ");
  return node.children.flatMap((child) => piecesOf(child, own));
}

function linesOf(pieces: Piece[]): Piece[][] {
  const rows: Piece[][] = [[]];
  for (const { text, classes } of pieces) {
    for (const [index, part] of text.split("\n").entries()) {
      if (index > 0) rows.push([]);
      rows.at(-1)?.push({ text: part, classes });
    }
  }
  return rows;
}
