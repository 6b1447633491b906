import { randomBytes } from "node:crypto";
import { estimateTokens, type Format } from "@mcp-sluice/formatters";
import { type Content, type Draft, type Request, serializeInPieces } from "../core/content.js";
import type { OutputOptions } from "../core/options.js";
import { createMemoryStore } from "./memory-store.js";
import { type Part, partId } from "../core/parts.js";
import type { ResultStore, StoredResult } from "../core/store.js";

const ID_ALPHABET = "abcdefghijkmnpqrstuvwxyz23456789";
const ID_LENGTH = 18;
const MAX_ID_TOKENS = 12;

// The process has one default store, since a stateless HTTP server makes a new transport for every request.
let sharedStore: ResultStore | undefined;

/** Over 89 random bits, in letters and digits that a model copies reliably. */
export function newResultId(): string {
  const id = Array.from(randomBytes(ID_LENGTH), (byte) => ID_ALPHABET[byte % 32]).join("");
  // A notice names its id twice, so a costly one would leave the smallest budget no room for data.
  return estimateTokens(id) <= MAX_ID_TOKENS ? id : newResultId();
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

/** The options for one authenticated caller. What was stored with no owner stays readable. */
export function forCaller(options: OutputOptions, owner: string): OutputOptions {
  const inner = storeOf(options);
  const store: ResultStore = {
    put: (holder, id, result) => inner.put(holder, id, result),
    get: async (holder, id) => (await inner.get(holder, id)) ?? inner.get("", id),
  };
  return { ...options, owner, store };
}

/** The id under which the other form of a result is stored beside it. */
export function twinId(id: string): string {
  return `${id}.twin`;
}

/** Stores a draft's data, with its notes and its twin. */
export async function storeContent(
  id: string,
  record: StoredResult,
  draft: Draft,
  { options, notes }: Request,
): Promise<void> {
  const twin = await draft.twin?.();
  if (twin !== undefined) {
    await storeResult(twinId(id), { kind: "text", format: "auto", text: twin }, options);
  }
  await storeResult(id, record, { ...options, notes: [...notes] });
}

/** The id of a draft's data, which is stored now if it is not yet. Undefined if the store fails. */
export async function storeDraft(draft: Draft, request: Request): Promise<string | undefined> {
  if (draft.stored) return draft.stored.id;
  try {
    const id = newResultId();
    const record = await toStored(
      await draft.data.read("search"),
      request.options.format ?? "auto",
    );
    await storeContent(id, record, draft, request);
    return id;
  } catch {
    return undefined;
  }
}

/** Gives the fields that say where a match lies: its path, and the id in which its position counts. */
export type Locate = (part: Part) => Promise<{ path?: string; id?: string }>;

export function locatorFor(draft: Draft, request: Request): Locate {
  let storing: Promise<string | undefined> | undefined;
  return async ({ value, path, steps }) => {
    const isOwnText = typeof value === "string" && (path !== "" || !draft.stored);
    const id = isOwnText ? await (storing ??= storeDraft(draft, request)) : undefined;
    return { ...(path && { path }), ...(id && { id: partId(id, steps) }) };
  };
}

export async function toStored(content: Content, format: Format): Promise<StoredResult> {
  if (content.kind === "text") return { kind: "text", text: content.value, format: "text" };
  if (content.kind === "deferred") {
    return {
      kind: "partial",
      text: await serializeInPieces({ tool: content.tool, rows: content.value }),
      format,
    };
  }
  if (content.source !== undefined) return { kind: "text", text: content.source, format };
  return { kind: "value", text: await serializeInPieces(content.value), format };
}

function storeOf(options: OutputOptions): ResultStore {
  if (options.store) return options.store;
  sharedStore ??= createMemoryStore();
  return sharedStore;
}
