// Places spread over a text, from which a byte offset or a line is found without counting from the start.
import { characterBoundary, lineAt } from "@mcp-sluice/internal/text";

const SPACING = 256 * 1024;

export interface Mark {
  /** The index into the string. */
  index: number;
  /** The same in bytes of UTF-8, which is how `read_result` counts. */
  offset: number;
  /** The number of the line in which it lies, counted from 1. */
  number: number;
}

export const START: Mark = { index: 0, offset: 0, number: 1 };

/** The last mark is the end of the text. */
export function marksOf(text: string): Mark[] {
  let mark = START;
  const marks = [mark];
  for (const piece of piecesOf(text)) {
    mark = {
      index: mark.index + piece.length,
      offset: mark.offset + Buffer.byteLength(piece),
      number: mark.number + lineAt(piece, piece.length) - 1,
    };
    marks.push(mark);
  }
  return marks;
}

/** The text in pieces of whole characters, each of which is quick to encode. */
export function* piecesOf(text: string): Generator<string> {
  for (let start = 0; start < text.length; ) {
    const end = characterBoundary(text, start + SPACING);
    yield text.slice(start, end);
    start = end;
  }
}
