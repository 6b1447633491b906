// Decides whose a result is, and what is remembered from one call to the next.
import { randomUUID } from "node:crypto";
import type { ToolStage } from "@mcp-sluice/internal/mcp";
import { forCaller, outputStage, peekResult, shownLog } from "@mcp-sluice/output/private";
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
  stage: ToolStage;
  /** Whether the model has seen only a part of some result, which a write could then copy. */
  hasSeenPart(): boolean;
  holds(id: string): Promise<boolean>;
}

export function conversations(options: WrapToolsOptions): (origin: Origin) => Conversation {
  // A store is given so that a later request can read it, which then needs the same owner.
  const anonymous = options.store ? "" : randomUUID();
  const runs = new WeakMap<object, Conversation>();

  return ({ thread, run = {} }) => {
    const owner = options.owner ?? thread;
    if (owner !== undefined) return open({ ...options, owner });
    // One set of tools may serve many people, and an answer can name an earlier result. What was
    // shown is remembered for each store, so each run gets a view of the store to itself.
    const conversation = runs.get(run) ?? open(forCaller(options, anonymous));
    runs.set(run, conversation);
    return conversation;
  };
}

function open(options: WrapToolsOptions): Conversation {
  return {
    stage: outputStage(options),
    hasSeenPart: () => shownLog(options.store, options.owner).all().length > 0,
    holds: (id) => peekResult(id, options).then(Boolean, () => false),
  };
}
