import { ToolFailure } from "@mcp-sluice/failure";
import { type Fields, isPlainJson, isRecord, MAX_DEPTH } from "@mcp-sluice/internal/json";
import { readRows } from "./rows.js";
import type { Tool } from "./tool.js";
import { checkedOutput } from "./typed-output.js";

// A toolset may bring its own copy of the kit, so a reply is known by a registered symbol.
const REPLY: unique symbol = Symbol.for("mcp-sluice.reply");

/** An MCP content block beside the data. */
export type Attachment =
  | { type: "image" | "audio"; data: string; mimeType: string }
  | {
      type: "resource";
      resource: { uri: string; mimeType?: string } & ({ blob: string } | { text: string });
    }
  | { type: "resource_link"; uri: string; name: string; description?: string; mimeType?: string };

export interface ReplyOptions {
  /** Warnings for the notice. */
  notes?: readonly string[];
  /** A default row limit. It applies after jq, so it never changes an answer. */
  showRows?: number;
  /** The most rows to read from an async iterable. Default: 1,000,000, or about 64 MB of them. */
  maxRows?: number;
  /** The `_meta` of the result, which a model is not shown. */
  meta?: Fields;
  /** The rows lack the tool's `deferred` fields, which are loaded as they are needed. */
  partial?: boolean;
  /** Sent as they are, outside the budget. */
  attachments?: readonly Attachment[];
}

export interface Reply<Data> extends ReplyOptions {
  readonly [REPLY]: true;
  data: Data;
}

export interface Settled extends Reply<unknown> {
  /** The source of the rows threw this before its end. */
  failure?: { thrown: unknown };
}

/** The data in what a `run` function returns. */
export type DataOf<Result> = RowsOf<Result extends Reply<infer Data> ? Data : Result>;
type RowsOf<Data> = 0 extends 1 & Data
  ? Data
  : Data extends AsyncIterable<infer Row>
    ? Row[]
    : Data;

/** What `inputRequired` of SDK 2.x returns. */
export interface InputRequired {
  resultType: "input_required";
}

export function isInputRequired(data: unknown): data is InputRequired {
  return isRecord(data) && data.resultType === "input_required";
}

/**
 * Data with notes, a row limit or attachments. Plain data needs no wrapper.
 *
 * @example
 * ```ts
 * import { defineTool, reply } from "@mcp-sluice/kit";
 *
 * const listOrders = defineTool({
 *   name: "list_orders",
 *   description: "List the orders.",
 *   effect: "read",
 *   run: () => reply([{ id: 1 }], { showRows: 20, notes: ["Drafts are left out."] }),
 * });
 * await listOrders.call(); // => [{ id: 1 }]
 * ```
 */
export function reply<Data>(data: Data, options: ReplyOptions = {}): Reply<Data> {
  const { showRows = 1 } = options;
  if (!(showRows >= 1)) throw new RangeError(`showRows must be at least 1, not ${showRows}.`);
  return { ...options, data, [REPLY]: true };
}

function isReply(value: unknown): value is Reply<unknown> {
  return typeof value === "object" && value !== null && REPLY in value;
}

/** What `run` returned, as a reply whose rows are read and whose data is checked. */
export async function settle(
  result: unknown,
  { output, effect }: Tool,
  signalOf: () => AbortSignal,
): Promise<Settled> {
  const given: Reply<unknown> = isReply(result) ? result : { data: result, [REPLY]: true };
  const { data, notes = [], maxRows } = given;
  if (isInputRequired(data)) return given;
  if (isRowSource(data) && !output) {
    const read = await readRows(data, signalOf(), maxRows);
    const { failure } = read;
    // A write that broke off must not look like a success, to its middleware or to its caller.
    if (failure && effect !== "read") throw failure.thrown;
    return {
      ...given,
      failure,
      data: read.rows,
      notes: [...notes, ...read.notes, ...lossesIn(read.rows)],
    };
  }
  refuseEmptySuccess(data);
  const losses = lossesIn(data);
  const noted = losses.length > 0 ? { ...given, notes: [...notes, ...losses] } : given;
  return output ? { ...noted, data: await checkedOutput(output, data) } : noted;
}

function isRowSource(data: unknown): data is AsyncIterable<unknown> {
  return isRecord(data) && Symbol.asyncIterator in data && typeof data.toJSON !== "function";
}

/** Refuses what would pass for a success while saying nothing, or the opposite. */
function refuseEmptySuccess(data: unknown): void {
  if (!isRecord(data)) return;
  // An error result written as for `registerTool`. Classification takes it as an expected error.
  if (data.isError === true && Array.isArray(data.content)) throw data;
  if (Symbol.iterator in data && typeof data.toJSON !== "function") {
    throw new ToolFailure(
      "bad_response",
      "run returned a Map, Set or iterator, which has no JSON. Return an array or a plain object.",
    );
  }
  // The tag is read, since naming the class would make Node load all of fetch.
  if (Reflect.get(data, Symbol.toStringTag) === "Response") {
    throw new ToolFailure(
      "bad_response",
      "run returned a Response. Return its json() or its text().",
    );
  }
}

/** JSON writes a Map or a Set as `{}`. The call has succeeded by now, so that is only noted. */
function lossesIn(data: unknown): string[] {
  const path = isPlainJson(data) ? undefined : pathToCollection(data, new Set(), 0);
  return path === undefined
    ? []
    : [`The tool put a Map or Set at ${path}, whose contents JSON cannot show.`];
}

function pathToCollection(value: unknown, seen: Set<unknown>, depth: number): string | undefined {
  if (typeof value !== "object" || value === null || "toJSON" in value) return undefined;
  if (value instanceof Map || value instanceof Set) return value.size > 0 ? "" : undefined;
  if (seen.has(value) || depth > MAX_DEPTH || ArrayBuffer.isView(value)) return undefined;
  seen.add(value);
  for (const [key, item] of Object.entries(value)) {
    const rest = pathToCollection(item, seen, depth + 1);
    if (rest !== undefined) return (Array.isArray(value) ? `[${key}]` : `.${key}`) + rest;
  }
  seen.delete(value);
  return undefined;
}
