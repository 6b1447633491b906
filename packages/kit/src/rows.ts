// Reads rows that come one at a time, as from a database cursor or an API's pages.
import { ToolFailure } from "@mcp-sluice/failure";
import { type JsonValue, toJsonValue } from "@mcp-sluice/internal/json";
import { heapLimit, pace } from "@mcp-sluice/internal/process";
import { sizeOf } from "@mcp-sluice/output/private";

const MAX_ROWS = 1_000_000;
// A character may take three bytes, and a result may have 256 MiB.
const MAX_CHARACTERS = 64 * 1024 * 1024;

// An empty object takes two characters and about this much memory, so memory has its own limit.
const BYTES_AN_OBJECT = 64;
const BYTES_A_VALUE = 16;
const SHARE_OF_HEAP = 1 / 4;

/**
 * The source is closed if reading stops before its end, and a note says that it did. If it
 * fails after some rows, those come back with the `failure`.
 */
export async function readRows(
  source: AsyncIterable<unknown>,
  signal: AbortSignal,
  maxRows = MAX_ROWS,
): Promise<{ rows: unknown[]; notes: string[]; failure?: { thrown: unknown } }> {
  const iterator = source[Symbol.asyncIterator]();
  // A source that is waiting for its next row is told at once, and not when that row comes.
  const close = (): void => void Promise.resolve(iterator.return?.()).catch(() => {});
  signal.addEventListener("abort", close);
  const rows: unknown[] = [];
  const mostMemory = heapLimit() * SHARE_OF_HEAP;
  let [characters, memory] = [0, 0];
  try {
    for await (const row of { [Symbol.asyncIterator]: () => iterator }) {
      if (row instanceof Uint8Array) {
        throw new ToolFailure(
          "bad_response",
          "run returned a stream of bytes. Return rows or text.",
        );
      }
      const value = toJsonValue(row);
      characters += sizeOf(value) + 1;
      memory += overheadOf(value);
      const isFull = characters > MAX_CHARACTERS || characters + memory > mostMemory;
      if (isFull || rows.length >= Math.min(maxRows, MAX_ROWS)) {
        const note = `Reading stopped after ${rows.length} rows, and there are more. Counts and filters cover only these.`;
        return { rows, notes: [note] };
      }
      rows.push(row);
      await pace(signal);
      signal.throwIfAborted();
    }
    signal.throwIfAborted();
    return { rows, notes: [] };
  } catch (thrown) {
    if (rows.length === 0 || signal.aborted) throw thrown;
    return { rows, notes: [], failure: { thrown } };
  } finally {
    signal.removeEventListener("abort", close);
  }
}

/** About the memory that a value takes beyond its characters. */
function overheadOf(value: JsonValue): number {
  if (typeof value !== "object" || value === null) return BYTES_A_VALUE;
  return Object.values(value).reduce<number>(
    (sum, item) => sum + overheadOf(item),
    BYTES_AN_OBJECT,
  );
}
