import { base64Runs } from "@mcp-sluice/internal/text";

const OMITTED = "[base64 omitted]";

// Shorter runs are hashes and ids, which people do search for.
const MIN_LENGTH = 200;

const DATA_URL = /(;base64,)[A-Za-z\d+/]{16}[A-Za-z\d+/]*={0,2}/g;

/** Replaces data URLs and long runs of base64, wrapped or not. */
export function omitBase64(given: string): string {
  const text = given.replace(DATA_URL, `$1${OMITTED}`);
  const runs = [...base64Runs(text, MIN_LENGTH)];
  const kept = runs.map(
    ({ start }, index) => text.slice(runs[index - 1]?.end ?? 0, start) + OMITTED,
  );
  return kept.join("") + text.slice(runs.at(-1)?.end ?? 0);
}
