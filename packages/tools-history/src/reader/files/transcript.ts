import type { Stats } from "node:fs";
import { crc32 } from "node:zlib";
import { decodeForDisplay } from "@mcp-sluice/internal/fs";
import type { Agent } from "../../agents/agent.js";
import { createIndex, type FileIndex } from "./file-index.js";
import { encodingOfTranscript, type Line, scanLines } from "./lines.js";
import { type OpenTranscript, openTranscript } from "./open.js";
import { parseLine } from "./records.js";

const LANDMARK_BYTES = 1024;

export interface Reading {
  index: FileIndex;
  /** The last line is not whole. It is read again when the file grows. */
  unfinished: boolean;
}

/** Brings one file's index up to date. Its result is the same object until the file changes. */
export type Refresh = (listed: Stats, signal: AbortSignal) => Reading | Promise<Reading>;

/** Follows one file as it grows, and starts again if it shrinks or is replaced. */
export function followTranscript(path: string, agent: Agent): Refresh {
  let index = createIndex(path, agent);
  let addRecord = agent.indexer(index);
  let offset = 0;
  let landmarks = 0;
  let seen: Stats | undefined;
  let reading: Reading | undefined;
  let queue: Promise<unknown> = Promise.resolve();

  /** Whether the line was dealt with for good. */
  function take(line: Line): boolean {
    const { records, damaged } = line.bytes
      ? parseLine(decodeForDisplay(line.bytes, index.encoding))
      : { records: [], damaged: true };
    if (damaged && line.next === undefined) return false;
    for (const record of records) addRecord(record, line);
    if (damaged) {
      index.skippedLines++;
      index.salvagedRecords += records.length;
    }
    offset = line.next ?? line.offset + line.length;
    return true;
  }

  function onlyGrew(file: OpenTranscript, now: Stats): boolean {
    if (!seen || index.outdated || file.isPacked || now.ino !== seen.ino) return false;
    if (now.size <= seen.size && !isSame(now, seen)) return false;
    return landmarks === readLandmarks(file, offset);
  }

  async function catchUp(file: OpenTranscript, signal: AbortSignal): Promise<Reading> {
    const now = file.stats;
    if (seen && !onlyGrew(file, now)) {
      index = createIndex(path, agent);
      addRecord = agent.indexer(index);
      offset = 0;
    }
    seen = now;
    index.encoding = encodingOfTranscript(file.read);
    // One byte cannot show the encoding, so it may have been taken for a blank line.
    if (offset === 1) offset = 0;

    let unfinished = false;
    try {
      const range = { from: offset, to: file.size, encoding: index.encoding, signal };
      await scanLines(file.read, range, (line) => {
        unfinished = !take(line);
      });
    } finally {
      // A scan that was cancelled goes on from here next time.
      landmarks = readLandmarks(file, offset);
    }
    return { index, unfinished };
  }

  function unchanged(listed: Stats): Reading | undefined {
    return seen && isSame(listed, seen) && !index.outdated ? reading : undefined;
  }

  async function refresh(listed: Stats, signal: AbortSignal): Promise<Reading> {
    const known = unchanged(listed);
    if (known) return known;
    reading = undefined;
    const file = await openTranscript(path, { signal });
    try {
      reading = await catchUp(file, signal);
      return reading;
    } finally {
      file.close();
    }
  }

  return (listed, signal) => {
    const known = unchanged(listed);
    if (known) return known;
    const result = queue.then(() => refresh(listed, signal));
    queue = result.catch(() => {});
    return result;
  };
}

function isSame(a: Stats, b: Stats): boolean {
  return a.ino === b.ino && a.size === b.size && a.mtimeMs === b.mtimeMs;
}

/** The first and last bytes of what was read, which show whether a file was rewritten in place. */
function readLandmarks(file: OpenTranscript, end: number): number {
  const length = Math.min(LANDMARK_BYTES, end);
  const first = crc32(file.read({ offset: 0, length }));
  return crc32(file.read({ offset: end - length, length }), first);
}
