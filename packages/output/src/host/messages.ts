// What the host and its child process say to each other. A message is its length in four bytes, and
// then its value as V8 serializes it.
import { randomUUID } from "node:crypto";
import { serialize as toBytes } from "node:v8";
import type { ErrorBody } from "@mcp-sluice/internal/errors";
import { fieldsOf } from "@mcp-sluice/internal/json";
import type { Answer } from "../contract/answer.js";
import { LARGE_TEXT } from "../contract/limits.js";
import type { StoredHeader } from "../contract/store.js";
import type { Job } from "../job.js";
import { textOf } from "../reply/blocks.js";
import { piecesOf } from "../result/marks.js";
import type { JqOutcome } from "../stages/jq/real-jq.js";

export const HEADER_BYTES = 4;

export type Task =
  /** `countsTokens` says that the host has the author's `countTokens`, which cannot be sent. */
  | { type: "answer"; job: Job; owner: string; key: string | undefined; countsTokens: boolean }
  | { type: "jq"; filter: string; input: string };

export interface TaskResults {
  answer: { answer: Answer; toStore: SentToStore[] };
  jq: JqOutcome;
}

/** A text that the job itself carried is not sent back. Its place in `textsIn` stands for it. */
export interface SentToStore {
  id: string;
  header: StoredHeader;
  text: string | number;
}

/** The child waits for the host's reply to one of these. */
export type ChildQuestion = { type: "count"; text: string } | { type: "load" };

export type ChildMessage =
  | ChildQuestion
  /** Real jq has started or ended. The host keeps its time, since the child cannot stop it. */
  | { type: "jq"; isRunning: boolean }
  | ChildReply;

export interface ChildReply {
  type: "reply";
  value?: unknown;
  error?: ErrorBody;
  /** The keys of the stored results that the child now holds. */
  held: string[];
  /** WebAssembly memory never shrinks, so a process that has grown should be replaced. */
  isSpent: boolean;
}

/** The name under which the child holds a stored result. */
export function keyOf(owner: string, id: string): string {
  return JSON.stringify([owner, id]);
}

export function textsIn({ input, twin = "", others = [] }: Job): string[] {
  const named = others.map((other) => other.input.text);
  if (input.type === "blocks") {
    return [...input.forModel.map(textOf), input.structured ?? "", ...named];
  }
  return "text" in input ? [input.text, twin, ...named] : [twin, ...named];
}

export function framed(message: unknown): Buffer[] {
  const body = toBytes(message);
  const header = Buffer.alloc(HEADER_BYTES);
  header.writeUInt32LE(body.length);
  return [header, body];
}

/** The message, and then the pieces of its large texts. Serializing one whole would hold up the host. */
export function* inPieces(message: unknown): Generator<unknown> {
  const pieces: string[] = [];
  // Under this key, which no data can hold, a count of its pieces stands in for each large text.
  const key = randomUUID();
  const rest = replaceIn(message, (part) => {
    if (typeof part !== "string" || part.length < LARGE_TEXT) return undefined;
    const before = pieces.length;
    for (const piece of piecesOf(part)) pieces.push(piece);
    return { [key]: pieces.length - before };
  });
  yield [key, rest];
  yield* pieces;
}

/** Puts together what `inPieces` took apart. */
export function joinPieces(next: () => unknown): unknown {
  const [key, rest]: unknown[] = Array.of(next()).flat();
  return replaceIn(rest, (part) => {
    const length = fieldsOf(part)[String(key)];
    return typeof length === "number" ? Array.from({ length }, next).join("") : undefined;
  });
}

function replaceIn(value: unknown, replace: (part: unknown) => unknown): unknown {
  const replacement = replace(value);
  if (replacement !== undefined || typeof value !== "object" || value === null) {
    return replacement ?? value;
  }
  if (Array.isArray(value)) return value.map((item) => replaceIn(item, replace));
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, replaceIn(item, replace)]),
  );
}
