import { inspect } from "node:util";
import { isRecord } from "../json/fields.js";

/** The `code` of a thrown value, such as `ENOENT` or a JSON-RPC error number. */
export function errorCode(error: unknown): string | number | undefined {
  const code = isRecord(error) ? error.code : undefined;
  return typeof code === "string" || typeof code === "number" ? code : undefined;
}

/** The message of a thrown value. JavaScript can throw anything. */
export function errorMessage(error: unknown): string {
  if (isRecord(error) && typeof error.message === "string") return error.message;
  return typeof error === "string" ? error : inspect(error);
}

/** The stack of a thrown value, or its message if it has none. */
export function errorStack(error: unknown): string {
  return (error instanceof Error && error.stack) || errorMessage(error);
}

/** For `.catch` on a file operation: a missing file gives undefined. */
export function ifMissing(error: unknown): undefined {
  if (errorCode(error) !== "ENOENT") throw error;
  return undefined;
}
