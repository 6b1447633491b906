import { randomBytes } from "node:crypto";
import type { Format } from "@mcp-sluice/formatters";
import { type Content, serialize } from "../core/content.js";
import type { OutputOptions } from "../core/options.js";
import { createMemoryStore } from "./memory-store.js";
import type { ResultStore, StoredResult } from "../core/store.js";

const ID_ALPHABET = "abcdefghijkmnpqrstuvwxyz23456789";
const ID_LENGTH = 18;

// The process has one default store, since a stateless HTTP server makes a new transport for every request.
let sharedStore: ResultStore | undefined;

/** 90 random bits, in letters and digits that a model copies reliably. */
export function newResultId(): string {
  return Array.from(randomBytes(ID_LENGTH), (byte) => ID_ALPHABET[byte % 32]).join("");
}

export function storeResult(
  id: string,
  result: StoredResult,
  options: OutputOptions,
): Promise<void> {
  const notes = options.notes?.length ? [...options.notes] : undefined;
  return storeOf(options).put(options.owner ?? "", id, { ...result, notes });
}

export function loadResult(id: string, options: OutputOptions): Promise<StoredResult | undefined> {
  return storeOf(options).get(options.owner ?? "", id);
}

export function toStored(content: Content, format: Format): StoredResult {
  if (content.kind === "text") return { kind: "text", text: content.value, format: "text" };
  if (content.kind === "deferred") {
    return {
      kind: "partial",
      text: serialize({ tool: content.tool, rows: content.value }),
      format,
    };
  }
  if (content.source !== undefined) return { kind: "text", text: content.source, format };
  return { kind: "value", text: serialize(content.value), format };
}

function storeOf(options: OutputOptions): ResultStore {
  if (options.store) return options.store;
  sharedStore ??= createMemoryStore();
  return sharedStore;
}
