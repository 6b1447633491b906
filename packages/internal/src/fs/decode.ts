import { isUtf8 } from "node:buffer";
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

const SAMPLE_BYTES = 4096;

/** Bytes as text, without a byte order mark. A mark wins over the given encoding. */
export function decodeText(bytes: Uint8Array, encoding = encodingOf(bytes)): string {
  return legacyHookDecode(bytes, encoding);
}

/** The encoding of a file for which nobody has named one. */
export function encodingOf(bytes: Uint8Array): string {
  const marked = getBOMEncoding(bytes);
  if (marked) return marked;
  // In UTF-16, every other byte of an ASCII character is zero.
  const [even, odd] = [shareOfZeros(bytes, 0), shareOfZeros(bytes, 1)];
  if (odd > 1 / 8 && odd > even * 8) return "utf-16le";
  if (even > 1 / 8 && even > odd * 8) return "utf-16be";
  if (isUtf8(bytes)) return "utf-8";

  // Damaged UTF-8 has at least as many whole characters as torn ones. Windows-1252 forms a whole
  // one only by chance, most often from "ß" and a closing quote, which is not counted.
  const wide = legacyHookDecode(bytes).replace(/[\p{ASCII}\u07c0-\u07ff]+/gu, "");
  return wide.replaceAll("\uFFFD", "").length * 2 >= wide.length ? "utf-8" : "windows-1252";
}

/** Whether the bytes are no text in any default encoding, as in an archive or an image. */
export function isBinary(bytes: Uint8Array): boolean {
  const hasZero = bytes.subarray(0, SAMPLE_BYTES).includes(0);
  return hasZero && !isUtf8(bytes) && !encodingOf(bytes).startsWith("utf-16");
}

function shareOfZeros(bytes: Uint8Array, parity: number): number {
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  return sample.filter((byte, index) => byte === 0 && index % 2 === parity).length / sample.length;
}
