// Messages as lines. One that nothing has changed goes out as the very text that came in.
import type { Readable } from "node:stream";
import { ToolError } from "@mcp-sluice/internal/errors";
import {
  type Fields,
  isRecord,
  parseJson,
  stringifyJson,
  toJsonValue,
} from "@mcp-sluice/internal/json";

const NEWLINE = 0x0a;

// V8's longest string is just under 512 MiB.
export const MAX_MESSAGE_BYTES = 500 * 1024 * 1024;

const originals = new WeakMap<Fields, string>();

/** The message or batch in a text, or undefined if it is not JSON-RPC. */
export function decode(text: string): Fields | Fields[] | undefined {
  const value = parse(text);
  if (Array.isArray(value)) return value.length > 0 && value.every(isMessage) ? value : undefined;
  if (!isMessage(value)) return undefined;
  // Over HTTP, a message may be spread over lines. Inside JSON a raw line end is only white space.
  originals.set(value, text.replace(/[\r\n]/g, " "));
  return value;
}

export function encode(message: Fields): string {
  const original = originals.get(message);
  if (original !== undefined) return original;
  try {
    return JSON.stringify(message);
  } catch {
    return stringifyJson(toJsonValue(message));
  }
}

/** Calls back with each line that is not blank, and with the last even if it has no end. */
export function readLines(
  stream: Readable,
  onLine: (line: string, hasEnd: boolean, bytes: Buffer) => void,
): void {
  let parts: Buffer[] = [];
  let size = 0;
  const flush = (hasEnd: boolean): void => {
    // Of a giant line only the ends are kept. They hold its id, and a NUL between makes them no JSON.
    const kept =
      size > MAX_MESSAGE_BYTES
        ? [...parts.slice(0, 1), Buffer.from("\0"), ...parts.slice(1)]
        : parts;
    const bytes = (kept.length === 1 && kept[0]) || Buffer.concat(kept);
    const line = bytes.toString().trim();
    parts = [];
    size = 0;
    if (line) onLine(line, hasEnd, bytes);
  };
  const add = (part: Buffer): void => {
    size += part.length;
    if (size > MAX_MESSAGE_BYTES) parts = parts.slice(0, 1);
    parts.push(part);
  };

  stream.on("data", (chunk: Buffer) => {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      add(chunk.subarray(start, end));
      flush(true);
      start = end + 1;
    }
    if (start < chunk.length) add(chunk.subarray(start));
  });
  stream.on("end", () => flush(false));
}

export function parse(text: string): unknown {
  try {
    return parseJson(text);
  } catch (error) {
    // Too deep for our own stages, but the message must still get through.
    return error instanceof ToolError ? JSON.parse(text) : undefined;
  }
}

function isMessage(value: unknown): value is Fields {
  return isRecord(value) && value.jsonrpc === "2.0";
}
