import { errorMessage, ToolError } from "@mcp-sluice/internal/errors";

const PROBLEMS = {
  busy: {
    code: "BUSY",
    state: "is locked by another writer",
    suggestion: "Nothing was changed. Call again.",
    retryable: true,
  },
  unreachable: {
    code: "STORAGE_UNAVAILABLE",
    state: "cannot be reached",
    suggestion: "Nothing was changed. Check that it is running, then call again.",
    retryable: true,
  },
  refused: {
    code: "STORAGE_UNAVAILABLE",
    state: "cannot be opened",
    suggestion: "Check SLUICE_HOME or SLUICE_DATABASE_URL, and this user's permissions.",
    retryable: false,
  },
  full: {
    code: "STORAGE_FULL",
    state: "cannot grow, as when its disk is full",
    suggestion: "Nothing was changed. Free some space, then call again.",
    retryable: false,
  },
  diskFault: {
    code: "STORAGE_UNAVAILABLE",
    state: "met a fault of its disk",
    suggestion: "Nothing was changed. Check the disk and its free space.",
    retryable: false,
  },
  readOnly: {
    code: "STORAGE_READ_ONLY",
    state: "cannot be written by this user",
    suggestion:
      "Nothing was changed. Allow writing to it and its folder, or point SLUICE_HOME or SLUICE_DATABASE_URL elsewhere.",
    retryable: false,
  },
  corrupt: {
    code: "STORAGE_CORRUPT",
    state: "is damaged",
    suggestion:
      "Nothing was changed. Stop its servers, move it aside with any -wal and -shm files, and restore a backup with `sluice review import`.",
    retryable: false,
  },
};

export type Problem = keyof typeof PROBLEMS;

export function problemError(problem: Problem, label: string, cause: unknown): ToolError {
  const { code, state, ...advice } = PROBLEMS[problem];
  return new ToolError(code, `${label} ${state} (${reasonOf(cause)}).`, { ...advice, cause });
}

export function unknownOutcome(label: string, cause: unknown): ToolError {
  return new ToolError(
    "OUTCOME_UNKNOWN",
    `${label} failed during the commit (${reasonOf(cause)}). Outcome unknown: the change was saved whole, or not at all.`,
    { suggestion: "Check whether the change was made before you send it again.", cause },
  );
}

function reasonOf(error: unknown): string {
  // When every address of a host refuses, Node's error has no message of its own.
  return errorMessage(error instanceof AggregateError ? error.errors[0] : error);
}
