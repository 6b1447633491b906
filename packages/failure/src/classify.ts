import { errorCode, errorMessage, refusalError, ToolError } from "@mcp-sluice/internal/errors";
import { fieldsOf, isRecord } from "@mcp-sluice/internal/json";
import { RPC_ERROR } from "@mcp-sluice/internal/mcp";
import { maskSecrets } from "@mcp-sluice/internal/text";
import { ToolTimeoutError } from "@mcp-sluice/reliability";
import { type FailureKind, failureKind } from "./kinds.js";

const SQLITE_CONSTRAINT = 19;
const NEVER_RAN = "The call was not run. Try once more, then report it to the user.";

export interface Classification {
  /** `expected` for an ordinary error. Any other kind means that the tool is broken. */
  kind: "expected" | FailureKind;
  /** What to tell the caller. For a broken tool, its code is `TOOL_FAILURE`. */
  error: ToolError;
}

export interface ClassifyOptions {
  /** The call's own signal. Whatever is thrown after the caller cancelled is no failure. */
  signal?: AbortSignal;
  /** The call changes nothing, so it may be sent again after a timeout. Default: false. */
  readOnly?: boolean;
}

/**
 * Sorts a thrown value, or an `isError` result, by type and code. It never reads a message.
 *
 * @example
 * ```ts
 * import { classify, ToolError } from "@mcp-sluice/failure";
 *
 * classify(new ToolError("NOT_FOUND", "No such note.")).kind; // => "expected"
 * classify(new TypeError("x is undefined")).kind; // => "crash"
 * ```
 */
export function classify(thrown: unknown, options: ClassifyOptions = {}): Classification {
  const expected = expectedError(thrown, options.signal);
  if (expected) return { kind: "expected", error: expected };

  const found = failureKind(thrown);
  const kind = found === "crash" && isAbort(thrown) ? "timeout" : found;
  const readOnly = thrown instanceof ToolTimeoutError ? !thrown.outcomeUnknown : options.readOnly;
  const inTransit = kind === "timeout" || kind === "connection";
  const message = `The tool failed (${kind}): ${maskSecrets(errorMessage(thrown))}`;
  // The proxy sets this when the call never reached the server, so even a write can be sent again.
  const neverRan = isRecord(thrown) && thrown.neverRan === true;
  const error = new ToolError("TOOL_FAILURE", message, {
    suggestion: neverRan ? NEVER_RAN : advice(inTransit, readOnly ?? false),
    retryable: neverRan || (inTransit && readOnly),
    cause: thrown,
  });
  return { kind, error };
}

function expectedError(thrown: unknown, signal?: AbortSignal): ToolError | undefined {
  if (thrown instanceof ToolError) return thrown;
  // With the call's signal at hand, an abort that did not come from it is the tool giving up.
  const cancelled = signal ? signal.aborted : isAbort(thrown) && failureKind(thrown) === "crash";
  if (cancelled) return new ToolError("CANCELLED", "The call was cancelled.", { cause: thrown });
  if (isRecord(thrown) && thrown.name === "ToolFailure") return undefined;
  const refusal = refusalError(thrown, maskSecrets(errorMessage(thrown)));
  if (refusal) return refusal;

  const code = errorCode(thrown);
  if ([thrown, fieldsOf(thrown).cause].some(isMissingFile)) {
    const message = maskSecrets(errorMessage(thrown));
    return new ToolError("NOT_FOUND", message, { suggestion: "Check the path.", cause: thrown });
  }
  if ([thrown, fieldsOf(thrown).cause].some(breaksConstraint)) {
    return new ToolError("CONFLICT", maskSecrets(errorMessage(thrown)), {
      suggestion: "The values break a rule of the database, such as that one must be unique.",
      cause: thrown,
    });
  }
  if (code === RPC_ERROR.urlElicitationRequired) {
    return new ToolError("INPUT_REQUIRED", errorMessage(thrown), { cause: thrown });
  }
  if (code === RPC_ERROR.invalidParams || code === RPC_ERROR.methodNotFound) {
    return new ToolError("VALIDATION_ERROR", maskSecrets(errorMessage(thrown)), {
      suggestion: "Check the tool's name and arguments against its listing.",
      cause: thrown,
    });
  }
  if (isRecord(thrown) && thrown.isError === true) {
    const blocks: unknown[] = Array.isArray(thrown.content) ? thrown.content : [];
    const texts = blocks.filter(isRecord).map((block) => block.text);
    const message = texts.filter((text) => typeof text === "string").join("\n");
    return new ToolError("UPSTREAM_ERROR", maskSecrets(message), { cause: thrown });
  }
  return undefined;
}

/** Whether its author wrote the message for the caller, as opposed to a library for a log. */
export function isMeantForCaller(thrown: unknown): boolean {
  const isRefusal = errorCode(thrown) === RPC_ERROR.invalidParams;
  return thrown instanceof ToolError || isRefusal || fieldsOf(thrown).isError === true;
}

/** SQLSTATE class 23, or SQLite's code by name or by number, whose low byte is the primary code. */
function breaksConstraint(thrown: unknown): boolean {
  const { code, sqlState = code, errcode } = fieldsOf(thrown);
  if (typeof errcode === "number" && code === "ERR_SQLITE_ERROR") {
    return (errcode & 0xff) === SQLITE_CONSTRAINT;
  }
  return (
    typeof code === "string" &&
    (code.startsWith("SQLITE_CONSTRAINT") || /^23[\dA-Z]{3}$/.test(String(sqlState)))
  );
}

function isAbort(thrown: unknown): boolean {
  return isRecord(thrown) && thrown.name === "AbortError";
}

/** A program that is not there gives the same code, from `spawn`. */
function isMissingFile(thrown: unknown): boolean {
  const { code, syscall } = fieldsOf(thrown);
  return code === "ENOENT" && typeof syscall === "string" && !/^(?:spawn|connect)/.test(syscall);
}

function advice(inTransit: boolean, readOnly: boolean): string {
  if (!inTransit) return "The tool did not expect this. Report it to the user.";
  if (readOnly) return "Try once more, with a smaller request if there is one.";
  return "Outcome unknown: check whether the change was made before you send it again.";
}
