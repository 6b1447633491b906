import { type Mark, START } from "./marks.js";

/** A line, and the place at which it starts. */
export interface Line extends Mark {
  /** Without its line end. */
  text: string;
}

/** Each line in turn. The text is never split whole, since it may have millions of lines. */
export function* linesOf(whole: string, from = START): Generator<Line> {
  for (let { index, offset, number } = from; index < whole.length; number++) {
    const feed = whole.indexOf("\n", index);
    const raw = whole.slice(index, feed === -1 ? undefined : feed);
    yield { text: raw.endsWith("\r") ? raw.slice(0, -1) : raw, number, offset, index };
    index += raw.length + 1;
    offset += Buffer.byteLength(raw) + 1;
  }
}

/** Old Mac programs, and Excel on a Mac, end lines with a carriage return alone. */
export function withLineFeeds(text: string): string {
  return text.includes("\n") ? text : text.replaceAll("\r", "\n");
}
