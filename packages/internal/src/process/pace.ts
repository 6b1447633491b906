import { setImmediate } from "node:timers/promises";

const MAX_BUSY_MS = 12;

// Reading the clock after every item would cost more than most items do.
const ITEMS_BETWEEN_LOOKS = 256;

let lastPause = 0;

/** To await inside a long loop. Now and then it lets other calls and a cancellation through. */
export async function pace(signal?: AbortSignal): Promise<void> {
  if (performance.now() - lastPause < MAX_BUSY_MS) return;
  await setImmediate();
  signal?.throwIfAborted();
  lastPause = performance.now();
}

/** Visits each item, and lets other calls through meanwhile. */
export async function visitEach<Item>(
  items: Iterable<Item>,
  signal: AbortSignal | undefined,
  visit: (item: Item) => void,
): Promise<void> {
  let count = 0;
  for (const item of items) {
    visit(item);
    if (++count % ITEMS_BETWEEN_LOOKS === 0) await pace(signal);
  }
}
