import { createHash } from "node:crypto";
import type { Span } from "../text/chunks.js";
import { readSource } from "../tree/read-source.js";
import type { SkipReason } from "../tree/skip.js";
import type { Stamp } from "../tree/stamp.js";
import { filterOf } from "./postings.js";

// Files that take their meaning from their folder.
const NAMELESS = /^(?:index|__init__|mod|init)$/;

export interface Chunk extends Span {
  /** How many terms it has. */
  length: number;
  /** A hash of its path and text, in 32 hex digits. It names the chunk's vector too. */
  key: string;
  /** Most of it is tests, in a file of other code. */
  isTest?: boolean;
}

export interface IndexedFile {
  path: string;
  stamp: Stamp;
  /** Kept for a skipped file too, so that it is not read again. */
  skipped?: SkipReason;
  isGenerated: boolean;
  /** It declares things and does nothing, as a header or an interface does. */
  isBare: boolean;
  chunks: Chunk[];
  postings: Float64Array;
  /** Made from the postings, and not saved. */
  filter: Int32Array;
}

export function withPostings(
  file: Omit<IndexedFile, "postings" | "filter">,
  postings: Float64Array,
): IndexedFile {
  const { path, stamp, skipped, isGenerated, isBare, chunks } = file;
  return {
    path,
    stamp,
    skipped,
    isGenerated,
    isBare,
    chunks,
    postings,
    filter: filterOf(postings),
  };
}

export function keyOf(path: string, lines: readonly string[]): string {
  const hash = createHash("sha256").update(`${path}\0${lines.join("\n")}`);
  return hash.digest().toString("hex", 0, 16);
}

/** What a file is called: `retry` for `src/retry.ts` and for `src/retry/index.ts`. */
export function nameOf(path: string): string {
  const [file = "", folder] = path.split("/").reverse();
  const name = file.replace(/(?<=.)(?:\.d)?\.[^.]*$/, "");
  return NAMELESS.test(name) ? (folder ?? name) : name;
}

/** Reads chunks from the files as they are now. One that has changed gives undefined. */
export function chunkReader(root: string): (path: string, chunk: Chunk) => string[] | undefined {
  const texts = new Map<string, string>();
  return (path, { start, end, key }) => {
    const text = texts.get(path) ?? readSource(root, path).text;
    texts.set(path, text);
    const from = skipLines(text, 0, start);
    const lines = text.slice(from, skipLines(text, from, end - start)).split("\n", end - start);
    return keyOf(path, lines) === key ? lines : undefined;
  };
}

function skipLines(text: string, from: number, count: number): number {
  let offset = from;
  for (let line = 0; line < count; line++) offset = text.indexOf("\n", offset) + 1 || text.length;
  return offset;
}
