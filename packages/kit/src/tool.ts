import type { DeferredFields, Format, OutputParam } from "@mcp-sluice/output";
import type { AnySchema } from "@mcp-sluice/schemas";
import type { z } from "zod";
import type { Caller } from "./caller.js";
import type { Elicit } from "./elicit.js";

/** What a call does to the world: nothing, something, or something that cannot be undone. */
export type Effect = "read" | "write" | "destroy";

type LogLevel =
  "debug" | "info" | "notice" | "warning" | "error" | "critical" | "alert" | "emergency";

/** The second argument of `run`. */
export interface RunContext<Context = unknown> {
  /** Aborts when the client cancels or the timeout passes. */
  signal: AbortSignal;
  /** Reports progress, if the client asked for it. `done` must grow from one report to the next. */
  progress: (done: number, total?: number, message?: string) => void;
  /**
   * The caller asked for a filter or statistics, which must see every row. When it is false, a
   * tool whose rows are costly may stop well past those that it shows, and say so in a note.
   */
  needsAllRows: boolean;
  /** The name that the client gives itself, if it has. */
  clientName?: string;
  /** The request's `_meta`. */
  meta: Readonly<Record<string, unknown>>;
  /** The SDK's own context, for sampling and the like. Its type depends on the SDK. */
  host: unknown;
  /** What the `context` option of `createSluice` made for this call. */
  context: Context;
  /** Asks the person a question. The timeout stands still meanwhile. */
  elicit: Elicit;
  /** Sends the client a log message, if the server declares the `logging` capability. */
  log: (level: LogLevel, data: unknown) => void;
}

export interface ToolSettings<Context = unknown> {
  name: string;
  description: string;
  title?: string;
  /** SDK 1.x lists them only from a low-level `Server`. */
  icons?: { src: string; mimeType?: string; sizes?: string[]; theme?: "light" | "dark" }[];
  /** Whether this caller may see and call the tool. */
  enabled?: (request: Caller & { context: Context }) => boolean | PromiseLike<boolean>;
  /** Hints beyond those that `effect` gives. */
  annotations?: { idempotentHint?: boolean; openWorldHint?: boolean };
  /** The `_meta` of the tool's listing. */
  meta?: Record<string, unknown>;
  /** Overrides the timeout of `createSluice`. */
  timeoutMs?: number;
  /** The tool mostly waits, or limits its own work, so it takes no slot in the limiter. */
  waits?: boolean;
  /** Default for `output_format`. */
  format?: Format;
  /** Default for `max_message_length`. */
  maxMessageLength?: number;
  /** The fields that `content_summary` keeps. */
  summaryFields?: readonly string[];
  /** Fields that the rows of a `partial` reply lack, and how to load them. */
  deferred?: DeferredFields;
  /** The output parameters to list. All are accepted, listed or not. */
  listParams?: readonly OutputParam[] | "all";
}

/** A call whose arguments are repaired and valid. */
export interface PreparedCall {
  action?: string;
  effect: Effect;
  args?: unknown;
  run: (context: RunContext) => unknown;
}

export interface Handler {
  /** The names of the arguments that are the tool's own, in a call with these arguments. */
  ownNames(args: Readonly<Record<string, unknown>>): readonly string[];
  /** False if it takes fields that its schema does not name. */
  listsFields(): boolean;
  prepare(args: unknown): Promise<PreparedCall>;
  /** The handler for a copy of the tool, in which `run` or another field may have been replaced. */
  of(tool: Tool): Handler;
}

// Not exported from the package. Registered, because a toolset may bring its own copy of the kit.
export const HANDLER: unique symbol = Symbol.for("mcp-sluice.handler");

/** No value has this key. It carries the type of the context that an action needs. */
export declare const NEEDS: unique symbol;

/** Any tool from `defineTool`. A toolset is a function that returns an array of these. */
export interface Tool<Context = unknown> extends Readonly<ToolSettings<Context>> {
  /** The strongest effect among its actions. */
  readonly effect: Effect;
  readonly input: z.ZodType;
  readonly output?: AnySchema;
  readonly [HANDLER]: Handler;
}

export function handlerOf(tool: Tool): Handler {
  return tool[HANDLER].of(tool);
}
