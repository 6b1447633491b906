import { isUtf8 } from "node:buffer";
import { getBOMEncoding, legacyHookDecode, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { ToolError } from "../errors/tool-error.js";

const SAMPLE_BYTES = 4096;

/** The encoding that a byte order mark names, or else the given one. */
export function encodingOf(bytes: Uint8Array, unmarked = "utf-8"): string {
  return getBOMEncoding(bytes) ?? unmarked;
}

/** Bytes as text, without a byte order mark. Bytes that are not valid are refused by `name`. */
export function decodeText(
  bytes: Uint8Array,
  name: string,
  { encoding = "utf-8", suggestion = "Save it as UTF-8." } = {},
): string {
  const decoder = new TextDecoder(encodingOf(bytes, encoding), { fatal: true });
  try {
    return decoder.decode(bytes);
  } catch {
    const message = `${name} is not valid ${decoder.encoding.toUpperCase()} text.`;
    throw new ToolError("UNREADABLE_FILE", message, { suggestion });
  }
}

/** For text that is only searched or shown. Each byte that is not valid shows as U+FFFD. */
export function decodeForDisplay(bytes: Uint8Array, encoding?: string): string {
  return legacyHookDecode(bytes, encoding);
}

/** Whether the bytes are no text, as in an archive or an image. */
export function isBinary(bytes: Uint8Array): boolean {
  return bytes.subarray(0, SAMPLE_BYTES).includes(0) && !getBOMEncoding(bytes) && !isUtf8(bytes);
}
