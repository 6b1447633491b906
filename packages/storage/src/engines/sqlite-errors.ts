import { errorCode, errorMessage } from "@mcp-sluice/internal/errors";
import { isRecord } from "@mcp-sluice/internal/json";
import type { Problem } from "../problems.js";

const SQLITE_ERROR = "ERR_SQLITE_ERROR";
const CORRUPT = { code: 11, text: "database disk image is malformed" };

// A write that the system refused, and a shared-memory file that could not grow.
const NO_ROOM = new Set([778, 4874]);

// The driver leaves the code off an error that arises while it fetches rows. SQLite's own text for
// the code is then all there is.
const RESULTS: { code: number; text: string; problem: Problem }[] = [
  { code: 5, text: "database is locked", problem: "busy" },
  { code: 15, text: "locking protocol", problem: "busy" },
  { code: 8, text: "attempt to write a readonly database", problem: "readOnly" },
  { code: 10, text: "disk I/O error", problem: "diskFault" },
  { ...CORRUPT, problem: "corrupt" },
  { code: 26, text: "file is not a database", problem: "corrupt" },
  { code: 13, text: "database or disk is full", problem: "full" },
  { code: 14, text: "unable to open database file", problem: "refused" },
];

const FILE_PROBLEMS = new Map<unknown, Problem>([
  ["ENOSPC", "full"],
  ["EDQUOT", "full"],
  ["EACCES", "readOnly"],
  ["EPERM", "readOnly"],
  ["EROFS", "readOnly"],
]);

export function diagnoseSqlite(error: unknown): Problem | undefined {
  if (!isRecord(error) || error.code !== SQLITE_ERROR) return FILE_PROBLEMS.get(errorCode(error));
  const { errcode } = error;
  if (typeof errcode !== "number") {
    return RESULTS.find(({ text }) => text === errorMessage(error))?.problem;
  }
  // The low byte of an extended code is its primary code.
  return NO_ROOM.has(errcode)
    ? "full"
    : RESULTS.find(({ code }) => code === (errcode & 0xff))?.problem;
}

/** A commit whose flush failed is in the log, and may or may not outlive a crash. */
export function refusedCommit(error: unknown): boolean {
  return diagnoseSqlite(error) !== "diskFault";
}

export function corruption(): Error {
  return Object.assign(new Error(CORRUPT.text), { code: SQLITE_ERROR, errcode: CORRUPT.code });
}
