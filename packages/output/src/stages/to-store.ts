// The core does no I/O, so it only lists what is to be stored.
import type { Format } from "@mcp-sluice/formatters";
import { serialize } from "../contract/limits.js";
import { newResultId, twinId } from "../contract/store.js";
import { type Part, partId } from "../result/parts.js";
import { startsLikeJson } from "../result/readers/json.js";
import type { Draft } from "./draft.js";
import type { Request } from "./request.js";

/** Adds a draft, with its notes and its twin, to what is stored. */
export function storeDraft(
  { result, twin, partial }: Draft,
  { id, format }: { id: string; format: Format },
  { notes, toStore }: Request,
): void {
  if (twin) {
    toStore.push({
      id: twinId(id),
      record: { kind: "text", format: "auto", text: twin.serialized() },
    });
  }
  const header = { format, notes: notes.size > 0 ? [...notes] : undefined };
  if (partial) {
    toStore.push({ id, record: { ...header, kind: "partial", text: serialize(partial) } });
  } else {
    const kind = result.text === undefined ? "value" : "text";
    toStore.push({ id, record: { ...header, kind, text: result.serialized() }, result });
  }
}

/** The id of a draft, which is stored now if it is not yet. Undefined if the store fails. */
export function idOf(draft: Draft, request: Request): string | undefined {
  if (draft.stored) return draft.stored.id;
  if (request.unstored) return undefined;
  const { result, asText } = draft;
  const isText = result.text !== undefined && (asText || !startsLikeJson(result.text));
  const id = newResultId();
  storeDraft(draft, { id, format: isText ? "text" : (request.options.format ?? "auto") }, request);
  return id;
}

/** Gives the fields that say where a match lies: its path, and the id in which its position counts. */
export type Locate = (part: Part) => { path?: string; id?: string };

export function locatorFor(draft: Draft, request: Request): Locate {
  let storedId: string | undefined;
  return ({ value, path, steps }) => {
    const isOwnText = typeof value === "string" && (path !== "" || !draft.stored);
    const id = isOwnText ? (storedId ??= idOf(draft, request)) : undefined;
    return { ...(path && { path }), ...(id && { id: partId(id, steps) }) };
  };
}
