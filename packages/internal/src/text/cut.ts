/** Ends every string that was shortened. */
export const TRUNCATION_MARKER = "... [TRUNCATED]";

const HIGH_SURROGATE = /[\ud800-\udbff]/;

function unitsAt(text: string, index: number): number {
  return (text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1;
}

/** The length in code points, which is how jq counts. */
export function countCharacters(text: string): number {
  if (!HIGH_SURROGATE.test(text)) return text.length;
  let count = 0;
  for (let index = 0; index < text.length; index += unitsAt(text, index)) count++;
  return count;
}

/** The first `limit` code points. */
export function cutToCharacters(text: string, limit: number): string {
  if (text.length <= limit) return text;
  let end = 0;
  for (let count = 0; count < limit && end < text.length; count++) end += unitsAt(text, end);
  return text.slice(0, end);
}

/** The longest prefix of whole characters that takes at most `limit` bytes of UTF-8. */
export function cutToBytes(text: string, limit: number): string {
  if (text.length * 3 <= limit) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, limit)));
  return text.slice(0, read);
}

/** The index, or the one before it if it would split a surrogate pair. */
export function characterBoundary(text: string, index: number): number {
  return unitsAt(text, index - 1) === 2 ? index - 1 : index;
}

/** The text, or its first `limit` bytes and the marker. */
export function shortenToBytes(text: string, limit: number): string {
  const kept = cutToBytes(text, limit);
  return kept.length === text.length ? text : kept + TRUNCATION_MARKER;
}
