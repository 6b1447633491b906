import { ToolFailure } from "@mcp-sluice/failure";
import { isRecord } from "@mcp-sluice/internal/json";

// A toolset may bring its own copy of the kit, so a reply is known by a registered symbol.
const REPLY: unique symbol = Symbol.for("mcp-sluice.reply");

/** An MCP content block that is not text. */
export type Attachment =
  | { type: "image" | "audio"; data: string; mimeType: string }
  | { type: "resource"; resource: { uri: string; blob: string; mimeType?: string } }
  | { type: "resource_link"; uri: string; name: string; description?: string; mimeType?: string };

export interface ReplyOptions {
  /** Warnings for the notice. */
  notes?: readonly string[];
  /** A default row limit. It applies after jq, so it never changes an answer. */
  showRows?: number;
  /** The rows lack the tool's `deferred` fields, which are loaded as they are needed. */
  partial?: boolean;
  /** Sent as they are, outside the budget. */
  attachments?: readonly Attachment[];
}

export interface Reply<Data> extends ReplyOptions {
  readonly [REPLY]: true;
  data: Data;
}

/** The data in what a `run` function returns. */
export type DataOf<Result> = Result extends Reply<infer Data> ? Data : Result;

/** Data with notes, a row limit or attachments. Plain data needs no wrapper. */
export function reply<Data>(data: Data, options: ReplyOptions = {}): Reply<Data> {
  const { showRows = 1 } = options;
  if (!(showRows >= 1)) throw new RangeError(`showRows must be at least 1, not ${showRows}.`);
  return { ...options, data, [REPLY]: true };
}

export function asReply(result: unknown): Reply<unknown> {
  return isReply(result) ? result : { data: result, [REPLY]: true };
}

function isReply(value: unknown): value is Reply<unknown> {
  return typeof value === "object" && value !== null && REPLY in value;
}

/** Refuses what would pass for a success while saying nothing, or the opposite. */
export function checked(answer: Reply<unknown>): Reply<unknown> {
  const { data } = answer;
  if (!isRecord(data)) return answer;
  // An error result written as for `registerTool`. Classification takes it as an expected error.
  if (data.isError === true && Array.isArray(data.content)) throw data;
  const isCollection = Symbol.iterator in data || Symbol.asyncIterator in data;
  if (isCollection && typeof data.toJSON !== "function") {
    throw new ToolFailure(
      "bad_response",
      "run returned a Map, Set or iterator, which has no JSON. Return an array or a plain object.",
    );
  }
  return answer;
}
