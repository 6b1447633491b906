import type { Reply, RunContext } from "@mcp-sluice/kit";
import type { History, Selection } from "../reader/history.js";

export type Row = Record<string, unknown>;

/** The work of one tool. */
export type Query<Args = object> = (
  history: History,
  args: Args & Selection,
  context: RunContext,
) => Promise<Reply<unknown>>;
