import { errorCode, httpStatus } from "@mcp-sluice/internal/errors";
import { isRecord } from "@mcp-sluice/internal/json";
import { RPC_ERROR } from "@mcp-sluice/internal/mcp";
import { ToolTimeoutError } from "@mcp-sluice/reliability";

export const FAILURE_KINDS = [
  "crash",
  "timeout",
  "connection",
  "malformed_json",
  "bad_response",
] as const;

export type FailureKind = (typeof FAILURE_KINDS)[number];

const MAX_CAUSES = 8;

// From Node, undici, JSON-RPC and SDK 1.x (the numbers), and SDK 2.x.
const CODES: Record<FailureKind, unknown[]> = {
  crash: [],
  timeout: [
    "ETIMEDOUT",
    "ESOCKETTIMEDOUT",
    "UND_ERR_CONNECT_TIMEOUT",
    "UND_ERR_HEADERS_TIMEOUT",
    "UND_ERR_BODY_TIMEOUT",
    RPC_ERROR.timeout,
    "REQUEST_TIMEOUT",
  ],
  connection: [
    "ECONNREFUSED",
    "ECONNRESET",
    "ECONNABORTED",
    "EPIPE",
    "ENOTFOUND",
    "EAI_AGAIN",
    "EHOSTUNREACH",
    "ENETUNREACH",
    "ENETDOWN",
    "ERR_STREAM_PREMATURE_CLOSE",
    "UND_ERR_SOCKET",
    "UND_ERR_CLOSED",
    RPC_ERROR.server,
    "CONNECTION_CLOSED",
    "NOT_CONNECTED",
    "SEND_FAILED",
  ],
  malformed_json: [RPC_ERROR.parse],
  bad_response: ["INVALID_RESULT"],
};

const KIND_OF_NAME = new Map<unknown, FailureKind>([
  ["TimeoutError", "timeout"],
  ["SyntaxError", "malformed_json"],
  // Arguments are checked before a handler runs, so a schema that fails inside one met a reply.
  ["ZodError", "bad_response"],
  ["$ZodError", "bad_response"],
]);

const KIND_OF_STATUS = new Map<unknown, FailureKind>([
  [502, "connection"],
  [503, "connection"],
  [504, "timeout"],
]);

/** The kind that the error, or the first of its causes to have one, has by its type or code. */
export function failureKind(thrown: unknown): FailureKind {
  let error = thrown;
  for (let depth = 0; depth < MAX_CAUSES && isRecord(error); depth++) {
    const kind = ownKind(error);
    if (kind) return kind;
    error = error.cause ?? (Array.isArray(error.errors) ? error.errors[0] : undefined);
  }
  return "crash";
}

function ownKind(error: Record<string, unknown>): FailureKind | undefined {
  if (error instanceof ToolTimeoutError) return "timeout";
  // By name, so that a failure from another copy of this package counts too.
  if (error.name === "ToolFailure") return FAILURE_KINDS.find((kind) => kind === error.kind);
  const code = errorCode(error);
  const byCode = FAILURE_KINDS.find((kind) => CODES[kind].includes(code));
  return byCode ?? KIND_OF_NAME.get(error.name) ?? KIND_OF_STATUS.get(httpStatus(error));
}
