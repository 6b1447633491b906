// What a server can know of the client behind a call.
import { type Fields, fieldsOf, isRecord } from "../json/fields.js";
import { metaOf } from "./messages.js";

/** Gemini CLI adds this argument to every tool's schema, and then sends it to the server. */
export const CLIENT_ADDED_ARGUMENT = "wait_for_previous";

export interface Client {
  /** It shows views of MCP Apps, which get a tool's `structuredContent` in place of the model. */
  showsApps: boolean;
}

/** A client describes itself in `initialize`, or from revision 2026-07-28 on in every request. */
export function clientOf(request: Fields, initializeParams: Fields): Client {
  const capabilities =
    metaOf(request)["io.modelcontextprotocol/clientCapabilities"] ?? initializeParams.capabilities;
  return { showsApps: "io.modelcontextprotocol/ui" in fieldsOf(fieldsOf(capabilities).extensions) };
}

/** The signal in a handler's context of SDK 1.x or 2.x, in `{ signal }`, or a bare one. */
export function signalIn(context: unknown): AbortSignal | undefined {
  if (context instanceof AbortSignal) return context;
  if (!isRecord(context)) return undefined;
  const { signal } = isRecord(context.mcpReq) ? context.mcpReq : context;
  return signal instanceof AbortSignal ? signal : undefined;
}
