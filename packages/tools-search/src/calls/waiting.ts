import type { RunContext } from "@mcp-sluice/kit";
import { waitFor } from "../pacing.js";
import type { Project } from "../project.js";

// Clients commonly give up after 60 s, with or without progress.
const PATIENCE_MS = 40_000;

/** Whether the work ended in time: within `ms`, if given, and within the call's own patience. */
export type Waiter = (work: Promise<unknown>, ms?: number) => Promise<boolean>;

/** Waits for indexing on behalf of one call, and reports its progress meanwhile. */
export function createWaiter(project: Project, context: RunContext): Waiter {
  const { index, semantic, timeoutMs = Infinity } = project;
  // Half of the timeout is kept for ranking, since a call that times out counts as a failure.
  const callDeadline = performance.now() + Math.min(PATIENCE_MS, timeoutMs / 2);
  // Progress must grow, so embedding counts on from where reading ended.
  let filesRead = 0;
  const onTick = (): void => {
    if (index.progress) {
      const { done, total } = index.progress;
      filesRead = total;
      context.progress(done, total, `Indexed ${done} of ${total} files`);
    } else if (semantic?.progress) {
      const { done, total } = semantic.progress;
      context.progress(filesRead + done, filesRead + total, `Embedded ${done} of ${total} chunks`);
    }
  };
  return async (work, ms = Infinity) => {
    const deadline = Math.min(callDeadline, performance.now() + ms);
    const stopListening = index.onReading(onTick);
    return waitFor(work, { signal: context.signal, deadline, onTick }).finally(stopListening);
  };
}
