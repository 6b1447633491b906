import type { ErrorBody } from "../errors/tool-error.js";
import { fieldsOf } from "../json/fields.js";
import { tryParse } from "../json/read.js";

/**
 * The error in the text of a result, plain or structured. It is for clients and hooks, which get
 * nothing but that text. A Sluice server always sets `retryable`, which other servers seldom do.
 */
export function readErrorResult(
  text: string,
): (Omit<ErrorBody, "retryable"> & { retryable?: boolean }) | undefined {
  // A hook gets the JSON on one line, with the notice on the lines below it.
  const body = fieldsOf(tryParse(text) ?? tryParse(text.split("\n", 1).join()));
  const {
    code,
    message = "",
    suggestion = "",
    retryable,
  } = fieldsOf(fieldsOf(body.response ?? body).error);
  if (typeof code !== "string") return undefined;
  return {
    code,
    message: String(message),
    suggestion: String(suggestion),
    retryable: typeof retryable === "boolean" ? retryable : undefined,
  };
}
