// Opens a transcript as lines of JSON, whichever way it is stored.
import { closeSync, fstatSync, openSync, readSync, type Stats } from "node:fs";
import { extname } from "node:path";
import { errorMessage } from "@mcp-sluice/internal/errors";
import { decodeForDisplay } from "@mcp-sluice/internal/fs";
import { isRecord, tryParse } from "@mcp-sluice/internal/json";
import { pace } from "@mcp-sluice/internal/process";
import { CHUNK_BYTES, type ReadBytes, type Span } from "./lines.js";

const MAX_UNPACKED_BYTES = 256 * 1024 * 1024;
const PACKED_CHUNK_BYTES = 16 * 1024;

// Each chunk is dealt with before the next pause, so all scans can share it.
const chunkBuffer = Buffer.allocUnsafe(CHUNK_BYTES);

export interface OpenTranscript {
  stats: Stats;
  /** The length of its lines, which differs from the file's if it is packed. */
  size: number;
  /** A packed file is written whole, so it never just grows. */
  isPacked: boolean;
  read: ReadBytes;
  close(): void;
}

interface Unpacking {
  signal: AbortSignal;
  /** The caller needs only about this many bytes from the start. */
  upTo?: number;
}

/** A packed file that cannot be read. The message says why. */
export class UnpackError extends Error {}

const UNPACKERS = new Map([
  [".zst", decompress],
  [".json", spreadDocument],
]);

export async function openTranscript(path: string, options: Unpacking): Promise<OpenTranscript> {
  const file = openSync(path, "r");
  const stats = fstatSync(file);
  const read: ReadBytes = (span) => readFrom(file, span);
  const plain = { stats, size: stats.size, isPacked: false, read, close: () => closeSync(file) };
  const unpack = UNPACKERS.get(extname(path));
  if (!unpack) return plain;
  try {
    const bytes = await unpack(plain, options);
    const slice: ReadBytes = ({ offset, length }) => bytes.subarray(offset, offset + length);
    return { stats, size: bytes.length, isPacked: true, read: slice, close: () => {} };
  } finally {
    plain.close();
  }
}

function readFrom(file: number, { offset, length }: Span): Buffer {
  const buffer = length <= CHUNK_BYTES ? chunkBuffer : Buffer.allocUnsafe(length);
  let filled = 0;
  while (filled < length) {
    const bytesRead = readSync(file, buffer, filled, length - filled, offset + filled);
    if (bytesRead === 0) break;
    filled += bytesRead;
  }
  return buffer.subarray(0, filled);
}

/** The zlib of Node 20 has no Zstandard. */
async function decompress(
  file: OpenTranscript,
  { signal, upTo = Infinity }: Unpacking,
): Promise<Buffer> {
  const { Decompress } = await import("fzstd");
  const chunks: Uint8Array[] = [];
  let size = 0;
  const stream = new Decompress((chunk) => {
    size += chunk.length;
    checkSize(size);
    chunks.push(chunk);
  });
  for (let offset = 0; offset < file.size && size < upTo; offset += PACKED_CHUNK_BYTES) {
    await pace(signal);
    // A copy, since the stream may hold on to a chunk.
    const chunk = Buffer.from(file.read({ offset, length: PACKED_CHUNK_BYTES }));
    try {
      stream.push(chunk, offset + PACKED_CHUNK_BYTES >= file.size);
    } catch (error) {
      throw new UnpackError(errorMessage(error));
    }
  }
  return Buffer.concat(chunks);
}

/** One object with a list of `messages` becomes a header line, and a line for each message. */
async function spreadDocument(file: OpenTranscript): Promise<Buffer> {
  checkSize(file.size);
  const document = tryParse(decodeForDisplay(file.read({ offset: 0, length: file.size })));
  if (!isRecord(document)) throw new UnpackError("not a JSON object");
  const { messages, ...header } = document;
  const records: unknown[] = [header, messages ?? []].flat();
  return Buffer.from(records.map((record) => `${JSON.stringify(record)}\n`).join(""));
}

function checkSize(bytes: number): void {
  if (bytes > MAX_UNPACKED_BYTES) throw new UnpackError("over the limit of 256 MiB");
}
