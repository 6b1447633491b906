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
  frozen: {
    code: "STORAGE_UNAVAILABLE",
    state: "cannot be reached",
    suggestion: "Nothing was changed. Check whether it is paused or overloaded, then call again.",
    retryable: true,
  },
  gone: {
    code: "STORAGE_UNAVAILABLE",
    state: "is no longer the one that was opened",
    suggestion: "Nothing was changed. Call again to use the one that is there now, or a new one.",
    retryable: true,
  },
  rejected: {
    code: "STORAGE_UNAVAILABLE",
    state: "cannot be opened",
    suggestion:
      "Check the user, password, database, schema and any certificate file in SLUICE_DATABASE_URL.",
    retryable: false,
  },
  untrusted: {
    code: "STORAGE_UNAVAILABLE",
    state: "did not prove its identity",
    suggestion:
      "Name its authority's certificate with sslrootcert in SLUICE_DATABASE_URL, or choose a weaker sslmode.",
    retryable: false,
  },
  denied: {
    code: "STORAGE_READ_ONLY",
    state: "denies this role",
    suggestion:
      "Nothing was changed. Grant the role CREATE on the schema and all rights on Sluice's tables.",
    retryable: false,
  },
  standby: {
    code: "STORAGE_READ_ONLY",
    state: "takes no writes, as on a replica",
    suggestion: "Nothing was changed. Point SLUICE_DATABASE_URL at a server that does.",
    retryable: false,
  },
  encoding: {
    code: "CONFIG_ERROR",
    state: "has an encoding that cannot hold this text",
    suggestion: "Nothing was changed. Use a database that was created with ENCODING 'UTF8'.",
    retryable: false,
  },
  refused: {
    code: "STORAGE_UNAVAILABLE",
    state: "cannot be opened",
    suggestion: "Check SLUICE_HOME, and this user's permissions.",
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
      "Nothing was changed. Allow writing to it and its folder, or point SLUICE_HOME elsewhere.",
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
