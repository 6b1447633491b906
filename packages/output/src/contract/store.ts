import { createHash, randomBytes } from "node:crypto";
import { estimateTokens, type Format } from "@mcp-sluice/formatters";
import { ToolError } from "@mcp-sluice/internal/errors";

/** A cut result. It never changes once stored. */
export interface StoredResult {
  /**
   * `value`: `text` is the JSON of the data. `text`: it is the tool's own text, byte for byte.
   * `partial`: it is the JSON of `{ tool, rows }`, where the rows lack their deferred fields.
   */
  kind: "value" | "text" | "partial";
  text: string;
  /** The format of the first page, in which later pages go on. */
  format: Format;
  /** The tool's warnings, which hold for any answer drawn from this data. */
  notes?: readonly string[];
  /** Where it came from, if that is known. */
  server?: string;
  tool?: string;
}

export type StoredHeader = Omit<StoredResult, "text">;

export interface ResultStore {
  put(owner: string, id: string, result: StoredResult): Promise<void>;
  /** Undefined for an unknown or expired id, and for another owner's. */
  get(owner: string, id: string): Promise<StoredResult | undefined>;
  /** The same without the text. With it, a later page of a large result does not read it all again. */
  peek?(owner: string, id: string): Promise<StoredHeader | undefined>;
  /** Set by the file store, so that a notice can name the file that holds a result's text. */
  folder?: string;
}

export interface StoreLimits {
  /** Past this, the owner who holds the most loses their oldest results. */
  capacityBytes?: number;
  maxAgeMs?: number;
}

const ID_ALPHABET = "abcdefghijkmnpqrstuvwxyz23456789";
const ID_LENGTH = 18;
const MAX_ID_TOKENS = 12;

/** Over 88 random bits, in letters and digits that a model copies reliably. */
export function newResultId(): string {
  const id = Array.from(randomBytes(ID_LENGTH), (byte) => ID_ALPHABET[byte % 32]).join("");
  // A notice names its id twice, so a costly one would leave the smallest budget no room for data.
  const isCheap = estimateTokens(id) <= MAX_ID_TOKENS;
  // A filter names a result as a variable, which cannot begin with a digit.
  return isCheap && /^[a-z]/.test(id) ? id : newResultId();
}

const ID_AS_VARIABLE = new RegExp(
  String.raw`"(?:[^"\\]|\\[^(])*"|\$([a-z][${ID_ALPHABET}]{${ID_LENGTH - 1}}(?:_\d+)*)\b`,
  "g",
);

/** The ids that a filter uses as variables, and does not bind itself. */
export function idsIn(filter = ""): string[] {
  if (!filter.includes("$")) return [];
  const ids = new Set(Array.from(filter.matchAll(ID_AS_VARIABLE), ([, id]) => id ?? []).flat());
  return [...ids].filter((id) => !new RegExp(String.raw`\bas\s+\$${id}\b`).test(filter));
}

const hash = (text: string): string => createHash("sha256").update(text).digest("hex");

/** What a result's files are called, before their extension. Hashing keeps an id from being a path. */
export function fileNameOf(owner: string, id: string): string {
  return `${hash(owner).slice(0, 8)}-${hash(JSON.stringify([owner, id])).slice(0, 24)}`;
}

/** The name of the one file that version 1 of the file store wrote. */
export function version1NameOf(owner: string, id: string): string {
  return `${hash(JSON.stringify([owner, id]))}.result`;
}

/** The id under which the other form of a result is stored beside it. */
export function twinId(id: string): string {
  return `${id}.twin`;
}

export function resultNotFound(id?: string): ToolError {
  const which = id === undefined ? "that id" : `the id ${id.slice(0, 40).toWellFormed()}`;
  return new ToolError("NOT_FOUND", `No stored result has ${which}. It may have expired.`, {
    suggestion: "Check the id. If the tool only reads, call it again.",
  });
}
