// As much of three model APIs as a client needs to take a scripted model for a real one.
import { randomUUID } from "node:crypto";
import { type Fields, fieldsOf } from "../../../packages/internal/src/json/index.js";

export interface ToolUse {
  id: string;
  name: string;
  /** An object of arguments, or the text of a script. */
  input: Fields | string;
}

export interface ModelApi {
  /** Whether this request is the agent's turn, and not one for a title or a count of tokens. */
  isTurn(path: string, body: Fields): boolean;
  /** The events in which the model calls a tool, or ends its turn with a text. */
  stream(move: ToolUse | string): Fields[];
  /** What the model is told of a call, if the request holds its result. */
  resultOf(body: Fields, id: string): { text: string; isError: boolean } | undefined;
  /** The reply to a request that wants no stream. */
  plainReply: Fields;
}

const listIn = (holder: unknown, key: string): Fields[] =>
  [fieldsOf(holder)[key] ?? []].flat().map(fieldsOf);

function joined(content: unknown): string {
  if (typeof content === "string") return content;
  const blocks = [content ?? []].flat().map(fieldsOf);
  return blocks
    .map((block) => (typeof block.text === "string" ? block.text : JSON.stringify(block)))
    .join("\n");
}

export const MESSAGES_API: ModelApi = {
  isTurn: (path, body) => !path.includes("count_tokens") && listIn(body, "tools").length > 0,
  stream(move) {
    const isText = typeof move === "string";
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = { id: `msg_${randomUUID()}`, role: "assistant", model: "script", content: [] };
    const opening = isText
      ? { type: "text", text: "" }
      : { type: "tool_use", id: move.id, name: move.name, input: {} };
    const delta = isText
      ? { type: "text_delta", text: move }
      : { type: "input_json_delta", partial_json: JSON.stringify(move.input) };
    return [
      { type: "message_start", message: { type: "message", ...message, usage } },
      { type: "content_block_start", index: 0, content_block: opening },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: isText ? "end_turn" : "tool_use" }, usage },
      { type: "message_stop" },
    ];
  },
  resultOf(body, id) {
    const blocks = listIn(body, "messages").flatMap((message) => listIn(message, "content"));
    const result = blocks.find((block) => block.tool_use_id === id);
    return result && { text: joined(result.content), isError: result.is_error === true };
  },
  plainReply: { input_tokens: 1 },
};

export const RESPONSES_API: ModelApi = {
  isTurn: (path) => path.endsWith("/responses"),
  stream(move) {
    const item =
      typeof move === "string"
        ? { type: "message", role: "assistant", content: [{ type: "output_text", text: move }] }
        : { type: "custom_tool_call", call_id: move.id, name: move.name, input: move.input };
    const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
    const response = { id: `resp_${randomUUID()}`, usage };
    return [
      { type: "response.created", response },
      { type: "response.output_item.done", item },
      { type: "response.completed", response },
    ];
  },
  resultOf(body, id) {
    const result = listIn(body, "input").find((item) => item.call_id === id && "output" in item);
    const text = joined(result?.output);
    return result && { text, isError: !text.startsWith("Script completed") };
  },
  plainReply: {},
};

function candidate(part: Fields): Fields {
  const usageMetadata = { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 };
  const content = { role: "model", parts: [part] };
  return { candidates: [{ content, finishReason: "STOP" }], usageMetadata };
}

export const GEMINI_API: ModelApi = {
  isTurn: (path, body) => path.includes(":stream") && listIn(body, "tools").length > 0,
  stream: (move) => [
    candidate(
      typeof move === "string"
        ? { text: move }
        : { functionCall: { id: move.id, name: move.name, args: move.input } },
    ),
  ],
  resultOf(body, id) {
    const result = listIn(body, "contents")
      .flatMap((turn) => listIn(turn, "parts"))
      .map((part) => fieldsOf(part.functionResponse))
      .findLast((response) => String(response.id).endsWith(id));
    const { output, error } = fieldsOf(result?.response);
    return result && { text: joined(output ?? error), isError: error !== undefined };
  },
  plainReply: { ...candidate({ text: "{}" }), totalTokens: 1 },
};
