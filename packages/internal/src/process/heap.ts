// A Cloudflare Worker has this much memory, and reports no limit.
const SMALL_HEAP = 128 * 1024 * 1024;

/** The most bytes that this process may keep in objects. */
export function heapLimit(): number {
  try {
    return process.getBuiltinModule("node:v8").getHeapStatistics().heap_size_limit || SMALL_HEAP;
  } catch {
    return SMALL_HEAP;
  }
}
