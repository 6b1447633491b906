// Places spread over a text, from which a byte offset or a line is found without counting from the start.
import { pace } from "@mcp-sluice/internal/process";
import { characterBoundary } from "@mcp-sluice/internal/text";
import { LARGE_TEXT, remembering } from "./recent.js";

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

// The list starts with one mark, and grows until its last one is the end of the text.
const marksOf = /* @__PURE__ */ remembering((): Mark[] => [START]);

/** Adds the next mark, or returns false if the text has all of them. */
function addMark(text: string, marks: Mark[]): boolean {
  let { index, offset, number } = marks.at(-1) ?? START;
  const [piece] = piecesOf(text, index);
  if (piece === undefined) return false;
  for (let at = piece.indexOf("\n"); at !== -1; at = piece.indexOf("\n", at + 1)) number++;
  marks.push({ index: index + piece.length, offset: offset + Buffer.byteLength(piece), number });
  return true;
}

/** Marks a large text ahead of need, and lets other calls through meanwhile. */
export async function markText(text: string): Promise<void> {
  const marks = marksOf(text);
  while (text.length >= LARGE_TEXT && addMark(text, marks)) await pace();
}

/** The text in pieces of whole characters, each of which is quick to encode. */
export function* piecesOf(text: string, from = 0): Generator<string> {
  for (let start = from; start < text.length; ) {
    const end = characterBoundary(text, start + SPACING);
    yield text.slice(start, end);
    start = end;
  }
}

/** The last mark that is accepted, or else the start. A small text is not worth marking. */
export function lastMark(text: string, accepts: (mark: Mark) => boolean): Mark {
  if (text.length < LARGE_TEXT) return START;
  const marks = marksOf(text);
  while (addMark(text, marks));
  return marks.findLast(accepts) ?? START;
}

export function countBytes(text: string): number {
  return text.length < LARGE_TEXT ? Buffer.byteLength(text) : lastMark(text, () => true).offset;
}
