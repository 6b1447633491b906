import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { errorCode, ToolError } from "@mcp-sluice/internal/errors";
import { sleep } from "./sleep.js";

// A holder touches its lock every second, so one this old belongs to a process that died.
const STALE_MS = 8000;
const MAX_WAIT_MS = 60_000;

/** Runs `work` while no other caller, in any process, holds the lock `<path>.lock`. */
export async function withFileLock<Result>(
  path: string,
  work: () => Result | PromiseLike<Result>,
  options: { signal?: AbortSignal } = {},
): Promise<Result> {
  const release = await acquire(path, options.signal);
  try {
    return await work();
  } finally {
    // A lock that cannot be released goes stale by itself; the work's outcome matters more.
    await release().catch(() => {});
  }
}

async function acquire(path: string, signal?: AbortSignal): Promise<() => Promise<void>> {
  // A bundler gives a CommonJS module no named exports.
  const { lock } = (await import("proper-lockfile")).default;
  await mkdir(dirname(path), { recursive: true });
  const deadline = Date.now() + MAX_WAIT_MS;

  while (Date.now() < deadline) {
    signal?.throwIfAborted();
    try {
      // By default a lost lock is thrown from a timer, which would end the process.
      const onCompromised = (): void => {};
      return await lock(path, { realpath: false, stale: STALE_MS, update: 1000, onCompromised });
    } catch (error) {
      if (errorCode(error) !== "ELOCKED") throw error;
    }
    await sleep(5 + Math.random() * 25, signal);
  }
  throw new ToolError(
    "BUSY",
    `Another process has held ${path}.lock for ${MAX_WAIT_MS / 1000} s.`,
    {
      suggestion: "Wait for that process, or stop it.",
      retryable: true,
    },
  );
}
