// Every kind of reply to a tool call, in both protocol revisions. No other file tells them apart.
import { type Fields, fieldsOf, isRecord } from "../json/fields.js";
import { RPC_ERROR, resultFor } from "./messages.js";

/** A reply that ends a call. */
export type FinalReply =
  /**
   * `notes` are remarks of Sluice's own, which have yet to be put into the result. `failure` is what
   * the handler threw, if the SDK made this result of that.
   */
  | { kind: "result"; result: Fields; notes?: readonly string[]; failure?: Error }
  /** `failure` is set when the server could not answer, and the error stands in for its answer. */
  | { kind: "error"; error: Fields; failure?: Error };

export type ToolReply =
  | FinalReply
  /** The final reply comes in later messages. `finish` is applied to it each time. */
  | { kind: "task"; result: Fields; taskId: unknown; finish?: Finish }
  /** The client is asked something, and then sends the call again. */
  | { kind: "input_required"; result: Fields };

export type Finish = (reply: FinalReply) => Promise<FinalReply>;

/** What the relay knows about a reply beyond its JSON. */
interface RelayFacts {
  failure?: Error;
  notes?: readonly string[];
}

// A symbol key is copied along when a message is spread, and is never written as JSON.
const RELAY_FACTS = Symbol("relay facts");

type Message = Fields & { [RELAY_FACTS]?: RelayFacts };

export function withRelayFacts(message: Fields, facts: RelayFacts): Message {
  return { ...message, [RELAY_FACTS]: facts };
}

export function relayFactsOf(message: Message): RelayFacts {
  return message[RELAY_FACTS] ?? {};
}

export function readToolReply(message: Fields): ToolReply {
  const result = fieldsOf(message.result);
  if (result.resultType === "input_required") return { kind: "input_required", result };
  const { taskId } = result.resultType === "task" ? result : fieldsOf(result.task);
  return taskId === undefined ? readFinalReply(message) : { kind: "task", result, taskId };
}

/** The reply in a response, or in a task of revision 2026-07-28, which has the same two fields. */
export function readFinalReply(holder: Fields): FinalReply {
  const { failure, notes } = relayFactsOf(holder);
  return isRecord(holder.error)
    ? { kind: "error", error: holder.error, failure }
    : { kind: "result", result: fieldsOf(holder.result), notes, failure };
}

export function writeToolReply(request: Fields, reply: ToolReply): Fields {
  if (reply.kind === "error") return { jsonrpc: "2.0", id: request.id, error: reply.error };
  const { result } = reply;
  if (!hasNotes(reply) || !Array.isArray(result.content)) return resultFor(request, result);
  const block = { type: "text", text: noteText(reply.notes) };
  return resultFor(request, { ...result, content: [...result.content, block] });
}

export function hasNotes(reply: ToolReply): reply is ToolReply & { notes: readonly string[] } {
  return reply.kind === "result" && Boolean(reply.notes?.length);
}

/** The block of warnings that ends a result from which nothing was cut. */
export function noteText(notes: readonly string[]): string {
  return notes.map((note) => `[NOTE] ${note}`).join("\n");
}

/** A task of revision 2026-07-28 with its outcome, if it has one yet, passed through `finish`. */
export async function finishTask(task: Fields, finish: Finish): Promise<Fields> {
  if (!isRecord(task.result) && !isRecord(task.error)) return task;
  const given = readFinalReply(task);
  const reply = await finish(given);
  if (reply === given) return task;
  if (reply.kind === "error") return { ...task, error: reply.error };
  if (given.kind === "result") return { ...task, result: reply.result };
  // A failed task can carry only an error, so the page and its notice become the message.
  return { ...task, error: { code: given.error.code, message: textIn(reply.result) } };
}

/** An error result as an error of the protocol. Any other reply is returned itself. */
export function asProtocolError(reply: ToolReply): ToolReply {
  if (reply.kind !== "result" || !reply.result.isError) return reply;
  return {
    kind: "error",
    error: { code: RPC_ERROR.invalidRequest, message: textIn(reply.result) },
  };
}

function textIn({ content }: Fields): string {
  const blocks: unknown[] = Array.isArray(content) ? content : [];
  return blocks.map((block) => fieldsOf(block).text).join("\n");
}
