// What an HTTP status other than success means for the request that got it.
import type { IncomingMessage } from "node:http";
import { ToolFailure } from "@mcp-sluice/failure";
import { refusalError, ToolError } from "@mcp-sluice/internal/errors";
import { type Fields, fieldsOf } from "@mcp-sluice/internal/json";
import { errorFor, isResponse, RPC_ERROR } from "@mcp-sluice/internal/mcp";
import { cutToCharacters, maskSecrets } from "@mcp-sluice/internal/text";
import { failedReply } from "./connection.js";
import { readOutput } from "./read-output.js";

// These are about the caller or the moment, whatever the body says of the request.
const TURNED_AWAY = [401, 403, 408, 429];
const FOUND_WRONG = [400, 413, 422];
const NEWER_ERRORS: unknown[] = [
  RPC_ERROR.headerMismatch,
  RPC_ERROR.missingCapability,
  RPC_ERROR.unsupportedVersion,
];

export function replyForStatus(request: Fields, response: IncomingMessage, body: string): Fields {
  const { id, method } = request;
  const { statusCode: status = 0, headers } = response;
  const detail = headers.location
    ? `It redirects to ${headers.location}`
    : cutToCharacters(maskSecrets(body), 500);
  const reason = `The server answered HTTP ${status}. ${detail}`.trim();
  if (status < 400) {
    const suggestion = "Tell the user to give the proxy the server's current address.";
    return failedReply(id, new ToolError("CONFIG_ERROR", reason, { suggestion }));
  }
  const refusal = refusalError({ status, headers }, reason);
  if (refusal && (TURNED_AWAY.includes(status) || status >= 500)) return failedReply(id, refusal);

  const own = readOutput(body).messages.find(isResponse);
  const { code } = fieldsOf(own?.error);
  const isAddressed = own?.id === id && !(refusal && code === RPC_ERROR.internal);
  // A server that refuses a request before it has read the body cannot name its id.
  if (isAddressed || NEWER_ERRORS.includes(code)) return { ...own, id };
  if (!refusal) return failedReply(id, new ToolFailure("connection", reason));
  // That is how an older server refuses the probe, and clients fall back only on this code.
  if (method === "server/discover") {
    return errorFor(id, RPC_ERROR.methodNotFound, "Method not found");
  }
  return FOUND_WRONG.includes(status)
    ? errorFor(id, RPC_ERROR.invalidParams, reason)
    : failedReply(id, refusal);
}
