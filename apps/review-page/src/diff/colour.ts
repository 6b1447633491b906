// Code becomes pieces of text with class names, and never markup.
import { diffWordsWithSpace } from "diff";
import type { RootContent } from "hast";
import { common, createLowlight } from "lowlight";
import type { Line } from "./lines.js";

// Minified code would hold up the page, and gains little from colour.
const MAX_LINE_CHARACTERS = 1000;
const MAX_CHANGED_WORDS = 30;

// These would be invisible, or would reorder a line so that it reads as something else.
const HIDDEN = /(?!\t)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

const lowlight = createLowlight(common);

export interface Piece {
  text: string;
  classes: string;
}

export function shownText({ text, partner }: Line): string {
  // A carriage return is worth showing only where it is what changed.
  const keepsEnding = partner && !partner.text.endsWith("\r");
  return (keepsEnding ? text : text.replace(/\r$/, "")).replace(
    HIDDEN,
    (sign) => `‹U+${sign.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}›`,
  );
}

/** Each side is coloured as one text, since a comment or a string may span lines. */
export function colour(lines: Line[], path = ""): Map<Line, Piece[]> {
  const language = path.split(/[./]/).at(-1)?.toLowerCase() ?? "";
  const canColour =
    lowlight.registered(language) && lines.every(({ text }) => text.length <= MAX_LINE_CHARACTERS);
  const coloured = new Map<Line, Piece[]>();
  for (const other of ["added", "removed"]) {
    const side = lines.filter(({ kind }) => kind !== other);
    const text = side.map(shownText).join("\n");
    const pieces = canColour
      ? lowlight.highlight(language, text).children.flatMap((node) => piecesOf(node, ""))
      : [{ text, classes: "" }];
    const rows = rowsOf(pieces);
    for (const [index, line] of side.entries()) {
      coloured.set(line, markChanges(rows[index] ?? [], line));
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

function rowsOf(pieces: Piece[]): Piece[][] {
  const rows: Piece[][] = [[]];
  for (const { text, classes } of pieces) {
    for (const [index, part] of text.split("\n").entries()) {
      if (index > 0) rows.push([]);
      rows.at(-1)?.push({ text: part, classes });
    }
  }
  return rows;
}

/** Cuts the pieces where the words that differ from the line's partner begin and end. */
function markChanges(pieces: Piece[], line: Line): Piece[] {
  if (!line.partner || line.text.length > MAX_LINE_CHARACTERS) return pieces;
  const options = { maxEditLength: MAX_CHANGED_WORDS };
  const parts = diffWordsWithSpace(shownText(line.partner), shownText(line), options);
  const spans = parts?.filter(({ removed }) => !removed) ?? [];
  if (!spans.some(({ added, value }) => !added && value.trim())) return pieces;
  const isChanged = spans.flatMap(({ value, added }) => Array<boolean>(value.length).fill(added));
  let offset = 0;
  return pieces.flatMap(({ text, classes }) => {
    const cut: Piece[] = [];
    for (const unit of text.split("")) {
      const own = isChanged[offset++] ? `${classes} word` : classes;
      const last = cut.at(-1);
      if (last?.classes === own) last.text += unit;
      else cut.push({ text: unit, classes: own });
    }
    return cut;
  });
}
