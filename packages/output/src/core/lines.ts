import { countBytes, lastMark, type Mark, START } from "./marks.js";

/** A line, and the place at which it starts. */
export interface Line extends Mark {
  /** Without its line end. */
  text: string;
}

/** Each line in turn. The text is never split whole, since it may have millions of lines. */
export function* linesOf(whole: string, from = START): Generator<Line> {
  const isAscii = countBytes(whole) === whole.length;
  for (let { index, offset, number } = from; index < whole.length; number++) {
    const feed = whole.indexOf("\n", index);
    const raw = whole.slice(index, feed === -1 ? undefined : feed);
    yield { text: raw.endsWith("\r") ? raw.slice(0, -1) : raw, number, offset, index };
    index += raw.length + 1;
    offset += (isAscii ? raw.length : Buffer.byteLength(raw)) + 1;
  }
}

/** The number of the line in which this index lies. */
export function lineAt(text: string, index: number): number {
  let { number, index: from } = lastMark(text, (mark) => mark.index <= index);
  for (let feed = text.indexOf("\n", from); feed !== -1 && feed < index; number++) {
    feed = text.indexOf("\n", feed + 1);
  }
  return number;
}

export function countLines(text: string): number {
  return text === "" ? 0 : lineAt(text, text.length - 1);
}
