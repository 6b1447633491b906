// Lines are split as bytes. node:readline is slower, and on Node 24 it also splits at U+2028.
// Reads are synchronous, between pauses: over many small files the thread pool doubles the time.
import { decodeForDisplay, encodingOf } from "@mcp-sluice/internal/fs";
import { pace } from "@mcp-sluice/internal/process";

const MAX_LINE_BYTES = 64 * 1024 * 1024;
export const CHUNK_BYTES = 512 * 1024;
const LINE_FEED = 0x0a;

export type Encoding = "utf-8" | "utf-16le" | "utf-16be";

/** The place of a line in its file, in bytes, without the line feed. */
export interface Span {
  offset: number;
  length: number;
}

/** The bytes are valid only until the next read. */
export type ReadBytes = (span: Span) => Buffer;

interface Scan {
  from: number;
  to: number;
  encoding: Encoding;
  signal: AbortSignal;
  chunkBytes?: number;
  /** Ends the scan early. It is asked after each line. */
  isDone?: () => boolean;
}

export interface Line extends Span {
  /** Valid only during the visit. Undefined for a line past the size limit. */
  bytes: Buffer | undefined;
  /** Where the next line starts. Undefined for a last line that has no line feed yet. */
  next: number | undefined;
}

/** The encoding of an open file. A transcript is UTF-8, unless its byte order mark says UTF-16. */
export function encodingOfTranscript(read: ReadBytes): Encoding {
  const encoding = encodingOf(read({ offset: 0, length: 3 }));
  return encoding === "utf-16le" || encoding === "utf-16be" ? encoding : "utf-8";
}

/** Visits each line in a range that starts at a line. Other work runs between chunks. */
export async function scanLines(
  read: ReadBytes,
  range: Scan,
  visit: (line: Line) => void,
): Promise<void> {
  const { to, encoding, signal, chunkBytes = CHUNK_BYTES, isDone } = range;
  const feedBytes = encoding === "utf-8" ? 1 : 2;
  let offset = range.from;
  let position = range.from;
  let pieces: Buffer[] = [];

  const emit = (end: number, next: number | undefined): void => {
    const length = end - offset;
    visit({ offset, length, bytes: length > MAX_LINE_BYTES ? undefined : joined(pieces), next });
    pieces = [];
  };

  while (position < to) {
    await pace(signal);
    const length = Math.min(chunkBytes, to - position);
    const chunk = read({ offset: position, length });
    let start = 0;
    for (let feed = findFeed(chunk, 0, encoding); feed !== -1; ) {
      pieces.push(chunk.subarray(start, feed));
      start = feed + feedBytes;
      emit(position + feed, position + start);
      if (isDone?.()) return;
      offset = position + start;
      feed = findFeed(chunk, start, encoding);
    }
    position += chunk.length;
    if (position - offset > MAX_LINE_BYTES) pieces = [];
    else if (start < chunk.length) pieces.push(Buffer.from(chunk.subarray(start)));
    if (chunk.length < length) break;
  }
  if (position > offset) emit(position, undefined);
}

/** Visits the lines of known spans, which must be in file order. Near ones share a read. */
export async function revisitLines<Place extends Span>(
  read: ReadBytes,
  request: { spans: readonly Place[]; encoding: Encoding; signal: AbortSignal },
  visit: (text: string, span: Place) => void,
): Promise<void> {
  const batches: { offset: number; length: number; spans: Place[] }[] = [];
  for (const span of request.spans) {
    const batch = batches.at(-1);
    const end = span.offset + span.length;
    if (batch && end - batch.offset <= CHUNK_BYTES) {
      batch.length = end - batch.offset;
      batch.spans.push(span);
    } else {
      batches.push({ offset: span.offset, length: span.length, spans: [span] });
    }
  }
  for (const batch of batches) {
    await pace(request.signal);
    const bytes = read(batch);
    for (const span of batch.spans) {
      const start = span.offset - batch.offset;
      visit(decodeForDisplay(bytes.subarray(start, start + span.length), request.encoding), span);
    }
  }
}

/** In UTF-16 the byte 0A is also half of many letters, so a whole unit must match. */
function findFeed(chunk: Buffer, from: number, encoding: Encoding): number {
  if (encoding === "utf-8") return chunk.indexOf(LINE_FEED, from);
  const unit = encoding === "utf-16le" ? LINE_FEED : LINE_FEED << 8;
  for (let index = from; index + 1 < chunk.length; index += 2) {
    if (chunk.readUInt16LE(index) === unit) return index;
  }
  return -1;
}

function joined(pieces: Buffer[]): Buffer {
  return pieces.length === 1 && pieces[0] ? pieces[0] : Buffer.concat(pieces);
}
