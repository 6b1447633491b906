// What a server can know of the client behind a call.
import { type Fields, fieldsOf, isRecord } from "../json/fields.js";
import { metaOf } from "./messages.js";

/** Gemini CLI adds this argument to every tool's schema, and then sends it to the server. */
export const CLIENT_ADDED_ARGUMENT = "wait_for_previous";

/** From revision 2026-07-28 on, each request states the client's capabilities under this key. */
export const CAPABILITIES_META = "io.modelcontextprotocol/clientCapabilities";

export interface Client {
  name: string | undefined;
  /** It shows views of MCP Apps, which get a tool's `structuredContent` in place of the model. */
  showsApps: boolean;
}

/** A client describes itself in `initialize`, or from revision 2026-07-28 on in every request. */
export function clientOf(request: Fields, initializeParams: Fields): Client {
  const { extensions } = capabilitiesOf(request, initializeParams);
  return {
    name: clientNameIn(metaOf(request), initializeParams.clientInfo),
    showsApps: "io.modelcontextprotocol/ui" in fieldsOf(extensions),
  };
}

export function capabilitiesOf(request: Fields, initializeParams: Fields): Fields {
  const own = metaOf(request)[CAPABILITIES_META];
  return fieldsOf(own ?? initializeParams.capabilities);
}

export function clientNameIn(meta: Fields, infoFromHandshake: unknown): string | undefined {
  const { name } = fieldsOf(meta["io.modelcontextprotocol/clientInfo"] ?? infoFromHandshake);
  return typeof name === "string" ? name : undefined;
}

/** A server names itself in its answer to `initialize`, or from revision 2026-07-28 on in `_meta`. */
export function serverNameIn(result: Fields): string | undefined {
  const info = result.serverInfo ?? fieldsOf(result._meta)["io.modelcontextprotocol/serverInfo"];
  const { name } = fieldsOf(info);
  return typeof name === "string" ? name : undefined;
}

/** The signal in a handler's context of SDK 1.x or 2.x, in `{ signal }`, or a bare one. */
export function signalIn(context: unknown): AbortSignal | undefined {
  if (context instanceof AbortSignal) return context;
  if (!isRecord(context)) return undefined;
  const { signal } = isRecord(context.mcpReq) ? context.mcpReq : context;
  return signal instanceof AbortSignal ? signal : undefined;
}
