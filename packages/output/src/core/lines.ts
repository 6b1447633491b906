import { pace } from "@mcp-sluice/internal/process";

const LINES_BETWEEN_PAUSES = 256;

export interface Line {
  /** Without its line end. */
  text: string;
  /** Counted from 1. */
  number: number;
  /** Where it starts, in bytes of UTF-8, which is how `read_result` counts. */
  offset: number;
  /** The same as an index into the string. */
  index: number;
}

/** Each line in turn. The text is never split whole, since it may have millions of lines. */
export function* linesOf(whole: string): Generator<Line> {
  const isAscii = Buffer.byteLength(whole) === whole.length;
  for (let index = 0, offset = 0, number = 1; index < whole.length; number++) {
    const feed = whole.indexOf("\n", index);
    const raw = whole.slice(index, feed === -1 ? undefined : feed);
    yield { text: raw.endsWith("\r") ? raw.slice(0, -1) : raw, number, offset, index };
    index += raw.length + 1;
    offset += (isAscii ? raw.length : Buffer.byteLength(raw)) + 1;
  }
}

/** Visits each line, and lets other calls through meanwhile. */
export async function visitLines(
  text: string,
  signal: AbortSignal | undefined,
  visit: (line: Line) => void,
): Promise<void> {
  for (const line of linesOf(text)) {
    visit(line);
    if (line.number % LINES_BETWEEN_PAUSES === 0) await pace(signal);
  }
}

/** The number of the line in which this index lies. */
export function lineAt(text: string, index: number): number {
  let number = 1;
  for (let feed = text.indexOf("\n"); feed !== -1 && feed < index; number++) {
    feed = text.indexOf("\n", feed + 1);
  }
  return number;
}

export function countLines(text: string): number {
  return text === "" ? 0 : lineAt(text, text.length - 1);
}
