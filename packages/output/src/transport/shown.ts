// Remembers what each caller was shown of the results that they did not get as they were sent.
import { isDeepStrictEqual } from "node:util";
import type { Fields } from "@mcp-sluice/internal/json";
import type { Answer } from "../contract/answer.js";
import type { HostOptions } from "../contract/options.js";
import { anyGiven } from "../contract/params.js";
import { splitPartId } from "../result/parts.js";

// The characters of the pages that are remembered for one store. The oldest results go first.
const MAX_CHARACTERS = 32 * 1024 * 1024;
const MAX_RESULTS = 1000;

interface Source {
  tool: string;
  args: Fields;
}

export interface Shown {
  owner: string | undefined;
  /** The call that gave the result, unless that was a filter on a stored one. */
  source: Source | undefined;
  /** Where the original is. One that was only put into another format is not stored, and is small. */
  original: { id: string } | { text: string };
  pages: string[];
  characters: number;
  /** The first line of each notice. */
  notices: Set<string>;
}

export interface ShownLog {
  /** The caller's own results, newest first. */
  all(): Shown[];
  /** The call has now been answered whole, so what it gave earlier is out of date. */
  forget(source: Source): void;
  addFirst(source: Source, params: Fields, answer: Answer, sent: string): void;
  addRead(params: Fields, answer: Answer): void;
}

// It goes with the store, since a stateless HTTP server makes a new wrapper for every request.
const byStore = new WeakMap<object, Set<Shown>>();
const DEFAULT_STORE = {};

export function shownLog(store: HostOptions["store"], owner: string | undefined): ShownLog {
  const results = byStore.get(store ?? DEFAULT_STORE) ?? new Set<Shown>();
  byStore.set(store ?? DEFAULT_STORE, results);
  const all = (): Shown[] => [...results].filter((each) => each.owner === owner).toReversed();

  function add(original: Shown["original"], source: Source | undefined, answer: Answer): void {
    const known = all().find(
      (each) => "id" in original && isDeepStrictEqual(each.original, original),
    );
    const shown = known ?? {
      owner,
      source,
      original,
      pages: [],
      characters: 0,
      notices: new Set(),
    };
    const page = answer.blocks.at(-1) ?? "";
    shown.pages.push(page);
    shown.characters += page.length;
    if (answer.next && answer.notice) shown.notices.add(answer.notice.split("\n", 1).join());
    results.delete(shown);
    results.add(shown);

    let characters = [...results].reduce((sum, each) => sum + each.characters, 0);
    for (const oldest of results) {
      if (oldest === shown || (characters <= MAX_CHARACTERS && results.size <= MAX_RESULTS)) break;
      results.delete(oldest);
      characters -= oldest.characters;
    }
  }

  return {
    all,
    forget(source) {
      for (const each of all()) if (isDeepStrictEqual(each.source, source)) results.delete(each);
    },
    addFirst(source, params, answer, sent) {
      if (answer.error) return;
      const original = storedAs(answer.partOf ?? answer.next?.id);
      if (original) add(original, source, answer);
      else if (!anyGiven(params, "derivesAnswer")) add({ text: sent }, source, answer);
    },
    addRead(params, answer) {
      // The whole answer of a filter or a search is what was asked for, and no part of anything.
      const paged = anyGiven(params, "derivesAnswer") ? answer.next?.id : params.id;
      const original = storedAs(answer.partOf ?? paged);
      if (original && !answer.error) add(original, undefined, answer);
    },
  };
}

function storedAs(id: unknown): { id: string } | undefined {
  return typeof id === "string" ? { id: splitPartId(id).id } : undefined;
}
