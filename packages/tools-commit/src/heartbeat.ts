import type { RunContext } from "@mcp-sluice/kit";

const INTERVAL_MS = 5000;
const PARTS = 100_000;

/** Reports the start of one of `total` parts, and again while it runs: clients drop silent calls. */
export async function withHeartbeat<Result>(
  progress: RunContext["progress"],
  done: number,
  total: number,
  name: string,
  work: () => Promise<Result>,
): Promise<Result> {
  let beats = 0;
  progress(done, total, name);
  const timer = setInterval(() => {
    beats++;
    // Progress must grow, yet not reach the next part within the longest timeout.
    progress(
      (done * PARTS + beats) / PARTS,
      total,
      `${name}: running for ${(beats * INTERVAL_MS) / 1000} s`,
    );
  }, INTERVAL_MS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
  }
}
