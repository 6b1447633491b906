// What a server sends is read generously, since a reply that is dropped is a call that never ends.
import { ToolFailure } from "@mcp-sluice/failure";
import { errorMessage } from "@mcp-sluice/internal/errors";
import { type Fields, isRecord, scanJson } from "@mcp-sluice/internal/json";
import { isResponse } from "@mcp-sluice/internal/mcp";
import { cutToCharacters, maskSecrets } from "@mcp-sluice/internal/text";
import { decode, parse } from "../wire.js";
import { failedReply } from "./connection.js";

const MESSAGE_START = /\{\s*"(?:jsonrpc|result|error|id|method)"\s*:/;
const RESPONSE_START = /^\{(?:\s*"(?:jsonrpc|id)"\s*:[^,]{1,200},){0,2}\s*"(?:result|error)"/;
const ID = /"id"\s*:\s*(\d+|"[^"\\]*")/g;
const RESPONSE_KEYS = new Set(["jsonrpc", "id", "result", "error"]);

export interface Output {
  messages: Fields[];
  /** The parts of the text that are no message. */
  strays: string[];
  /** A broken reply that follows other text, and so may only be a debug print of the real one. */
  doubtful?: Fields;
}

/** The messages in a line of stdout, an event or a body, each in a form that clients accept. */
export function readOutput(text: string): Output {
  const decoded = decode(text);
  const output = decoded ? { messages: [decoded].flat(), strays: [] } : salvage(text);
  const isReply = (one: Fields): boolean => isResponse(one) || Boolean(one.result ?? one.error);
  return {
    ...output,
    messages: output.messages.map((one) => (isReply(one) ? wellFormed(one) : one)),
  };
}

/** The key under which a request waits. Some servers answer the id 7 as "7", or the reverse. */
export function waitingId(waiting: ReadonlyMap<unknown, unknown>, id: unknown): unknown {
  return waiting.has(id) ? id : [...waiting.keys()].find((key) => String(key) === String(id));
}

function salvage(text: string): Output {
  // A print with no line end sticks to the message before or after it.
  const start = Math.max(0, text.search(MESSAGE_START));
  const rest = text.slice(start);
  const { ends } = scanJson(rest);
  const output: Output = { messages: [], strays: [text.slice(0, start)] };
  ends.forEach((end, index) => {
    const piece = rest.slice(ends[index - 1] ?? 0, end).trim();
    const found = decode(piece) ?? unmarkedReply(piece);
    if (found) output.messages = output.messages.concat(found);
    else output.strays.push(piece);
  });
  const tail = rest.slice(ends.at(-1) ?? 0).trim();
  if (RESPONSE_START.test(tail)) {
    if (start > 0) output.doubtful = garbledReply(tail);
    else output.messages.push(garbledReply(tail));
  }
  output.strays.push(tail);
  // A line of plain text is reported whole, though it may begin with a number.
  const strays = output.messages.length === 0 ? [text] : output.strays.filter(Boolean);
  return { ...output, strays: strays.map((stray) => cutToCharacters(stray, 2000)) };
}

/** A reply that lacks `"jsonrpc": "2.0"`. A line of a JSON log has other keys. */
function unmarkedReply(text: string): Fields | undefined {
  const value = parse(text);
  const isReply = isRecord(value) && ("result" in value || "error" in value);
  return isReply && hasOnlyResponseKeys(value) ? { ...value, jsonrpc: "2.0" } : undefined;
}

function garbledReply(text: string): Fields {
  // A message's own id comes before its result or after it, and those between are data.
  const ids = [...text.matchAll(ID)].map(([, id = ""]) => id.replaceAll('"', ""));
  const id = /^\{\s*"(?:result|error)"/.test(text) ? ids.at(-1) : ids[0];
  const reason = "The server's reply is not valid JSON, or is over 500 MiB.";
  return failedReply(id, new ToolFailure("malformed_json", reason));
}

/** The SDK's client drops a reply with a key too many, or one of the wrong type, without a word. */
function wellFormed(reply: Fields): Fields {
  const { jsonrpc, id, result, error } = reply;
  const isExact = hasOnlyResponseKeys(reply) && "result" in reply !== "error" in reply;
  if (isRecord(error) && Number.isInteger(error.code) && typeof error.message === "string") {
    return isExact ? reply : { jsonrpc, id, error };
  }
  if (isRecord(result) && !error) {
    const { _meta = {}, ...rest } = result;
    if (!isRecord(_meta)) return { jsonrpc, id, result: rest };
    return isExact ? reply : { jsonrpc, id, result };
  }
  const said = error ? ` It says: ${cutToCharacters(maskSecrets(errorMessage(error)), 500)}` : "";
  const reason = `The server's reply has neither a valid result nor a valid error.${said}`;
  return failedReply(id, new ToolFailure("bad_response", reason));
}

function hasOnlyResponseKeys(message: Fields): boolean {
  return Object.keys(message).every((key) => RESPONSE_KEYS.has(key));
}
