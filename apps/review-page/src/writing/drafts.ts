// Comments on lines that are not sent yet. Each keeps the version and the lines that it was begun
// on, and the server says where those are in any other version.
import type { Followed, ItemView, Location, Place } from "@mcp-sluice/tools-review/private";
import { useRef } from "preact/hooks";
import { pathWith, useLive } from "../api.js";
import { keyOf, store, stored, useStored } from "../stored.js";

type Saved = Place & { id: string };

/** Its `location` is in the version that is shown. */
export type Draft = Followed & { id: string; origin: Place };

/** The draft that was last placed or written in. A Shift-click extends it. */
export const atHand: { id?: string; wantsFocus?: boolean; caret?: number } = {};

export function textKeyOf(view: ItemView, id: string): string {
  return keyOf(view, `draft/${id}`);
}

export function useDrafts(view: ItemView): { drafts: Draft[]; error?: string } {
  const { workItem, shownVersion } = view;
  const saved = useStored<Saved[]>(keyOf(view, "drafts"), []);
  const foreign = saved.filter(({ version }) => version !== shownVersion);
  const places = foreign.map(({ version, location }) => ({ version, location }));
  const path = pathWith(`places/${workItem.id}`, { version: shownVersion, places });
  const { data, error } = useLive<Followed[]>(places.length > 0 ? path : undefined);
  // Earlier answers are kept, so that the other drafts stay put while a new one is looked up.
  const known = useRef(new Map<string, Followed | undefined>()).current;
  const nameOf = ({ version, location }: Place): string =>
    JSON.stringify([shownVersion, version, location]);
  if (data) for (const [index, place] of places.entries()) known.set(nameOf(place), data[index]);
  const drafts = saved.flatMap(({ id, ...origin }) => {
    const now =
      origin.version === shownVersion ? { location: origin.location } : known.get(nameOf(origin));
    return now || error ? { id, origin, ...now } : [];
  });
  return { drafts, error };
}

/** Begins a draft, or moves the one that is given. Other drafts go if they are still blank. */
export function placeDraft(view: ItemView, place: Place, id: string = crypto.randomUUID()): void {
  const hasText = (draft: Saved): boolean => stored(textKeyOf(view, draft.id), "") !== "";
  store(keyOf(view, "drafts"), [...othersThan(view, id).filter(hasText), { id, ...place }]);
  Object.assign(atHand, { id, wantsFocus: true, caret: undefined });
}

export function dropDraft(view: ItemView, id: string): void {
  store(textKeyOf(view, id), "");
  store(keyOf(view, "drafts"), othersThan(view, id));
}

function othersThan(view: ItemView, id: string): Saved[] {
  return stored<Saved[]>(keyOf(view, "drafts"), []).filter((draft) => draft.id !== id);
}

/** Both stretches and all between them. */
export function joined(earlier: Location, later: Location): Location {
  const lines = [earlier, later].flatMap(({ startLine = [], endLine = [] }) => [
    startLine,
    endLine,
  ]);
  return { ...later, startLine: Math.min(...lines.flat()), endLine: Math.max(...lines.flat()) };
}
