import { setImmediate } from "node:timers/promises";

const MAX_BUSY_MS = 12;

let lastPause = 0;

/** To await inside a long loop. Now and then it lets other calls and a cancellation through. */
export async function pace(signal?: AbortSignal): Promise<void> {
  if (performance.now() - lastPause < MAX_BUSY_MS) return;
  await setImmediate();
  signal?.throwIfAborted();
  lastPause = performance.now();
}
