// Decides whose a result is, and what is remembered from one call to the next.
import { randomUUID } from "node:crypto";
import type { ToolStage } from "@mcp-sluice/internal/mcp";
import type { ResultStore } from "@mcp-sluice/output";
import {
  loadResult,
  outputStage,
  peekResult,
  shownLog,
  storeResult,
} from "@mcp-sluice/output/private";
import type { WrapToolsOptions } from "./options.js";

/** What a framework says of where a call comes from. */
export interface Origin {
  /** Its id of the conversation, if it has one. */
  thread?: string;
  /** Any object that is the same throughout one run of the agent, and in no other. */
  run?: object;
  signal?: AbortSignal;
}

export interface Conversation {
  owner: string | undefined;
  stage: ToolStage;
  /** Whether the model has seen only a part of some result, which a write could then copy. */
  hasSeenPart(): boolean;
  holds(id: string): Promise<boolean>;
  /** The results that this run has stored, if it has no owner. */
  ids(): string[];
}

type Place = Pick<WrapToolsOptions, "store" | "owner">;

// A run may pass between agents whose tools were wrapped apart, as in a handoff, and its ids must
// go on working. So each run remembers where it has put each of its results.
const placesByRun = new WeakMap<object, Map<string, Place>>();

export function conversations(options: WrapToolsOptions): (origin: Origin) => Conversation {
  // A store is given so that a later request can read it, which then needs the same owner.
  const anonymous = options.store ? "" : randomUUID();
  const runs = new WeakMap<object, Conversation>();

  // An answer may tell what has changed since the last result. Only within one run is it certain
  // that the model has seen that result, so each run has a stage of its own.
  return ({ thread, run = {} }) => {
    const owner = options.owner ?? thread;
    const known = runs.get(run);
    if (known && known.owner === owner) return known;
    const places = placesByRun.get(run) ?? new Map<string, Place>();
    placesByRun.set(run, places);
    const own = owner === undefined ? forRun(options, anonymous, places) : { ...options, owner };
    const conversation: Conversation = {
      owner,
      stage: outputStage(own),
      hasSeenPart: () => shownLog(own.store, own.owner).all().length > 0,
      holds: (id) => peekResult(id, own).then(Boolean, () => false),
      ids: () => [...places.keys()],
    };
    runs.set(run, conversation);
    return conversation;
  };
}

/**
 * Tools with no owner may serve many people. What was shown is remembered for each store, so each
 * run gets a view of the store to itself.
 */
function forRun(
  options: WrapToolsOptions,
  owner: string,
  places: Map<string, Place>,
): WrapToolsOptions {
  const home = { store: options.store, owner };
  const store: ResultStore = {
    async put(_, id, result) {
      await storeResult(id, result, home);
      places.set(id, home);
    },
    get: (_, id) => loadResult(id, places.get(id) ?? home),
    peek: (_, id) => peekResult(id, places.get(id) ?? home),
  };
  return { ...options, owner, store };
}
