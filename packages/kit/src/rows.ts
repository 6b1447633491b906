// Reads rows that come one at a time, as from a database cursor or an API's pages.
import { ToolFailure } from "@mcp-sluice/failure";
import { toJsonValue } from "@mcp-sluice/internal/json";
import { pace } from "@mcp-sluice/internal/process";
import { sizeOf } from "@mcp-sluice/output/private";

const MAX_ROWS = 1_000_000;
// A character may take three bytes, and a result may have 256 MiB.
const MAX_CHARACTERS = 64 * 1024 * 1024;

/** The source is closed if reading stops before its end, and a note says that it did. */
export async function readRows(
  source: AsyncIterable<unknown>,
  signal: AbortSignal,
  maxRows = MAX_ROWS,
): Promise<{ rows: unknown[]; notes: string[] }> {
  const iterator = source[Symbol.asyncIterator]();
  // A source that is waiting for its next row is told at once, and not when that row comes.
  const close = (): void => void Promise.resolve(iterator.return?.()).catch(() => {});
  signal.addEventListener("abort", close);
  const rows: unknown[] = [];
  let characters = 0;
  try {
    for await (const row of { [Symbol.asyncIterator]: () => iterator }) {
      if (row instanceof Uint8Array) {
        throw new ToolFailure(
          "bad_response",
          "run returned a stream of bytes. Return rows or text.",
        );
      }
      characters += sizeOf(toJsonValue(row)) + 1;
      if (characters > MAX_CHARACTERS || rows.length >= Math.min(maxRows, MAX_ROWS)) {
        const note = `Reading stopped after ${rows.length} rows, and there are more. Counts and filters cover only these.`;
        return { rows, notes: [note] };
      }
      rows.push(row);
      await pace(signal);
      signal.throwIfAborted();
    }
    signal.throwIfAborted();
    return { rows, notes: [] };
  } finally {
    signal.removeEventListener("abort", close);
  }
}
