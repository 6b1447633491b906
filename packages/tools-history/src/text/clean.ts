// Every text that leaves a transcript passes through here first.
import { isRecord } from "@mcp-sluice/internal/json";
import { MASK, maskSecrets } from "@mcp-sluice/internal/text";
import { omitBase64 } from "./base64.js";

// Well inside the pipeline's own limit, so that one odd input cannot fail a whole query.
const MAX_DEPTH = 32;
const MAY_NAME_A_SECRET = /(?:secret|token|passw(?:or)?d|key|authorization)$/i;
const NAMES_A_PASSWORD = /passw(?:or)?d$/i;

export function cleanText(text: string): string {
  return omitBase64(maskSecrets(text));
}

/** A copy of a JSON value with every string cleaned, keys included. */
export function cleanValue(value: unknown, depth = 0): unknown {
  if (typeof value === "string") return cleanText(value);
  if (typeof value !== "object" || value === null) return value;
  if (depth >= MAX_DEPTH) return "[nested too deeply]";
  if (Array.isArray(value)) return value.map((item) => cleanValue(item, depth + 1));
  if (isRecord(value) && value.type === "base64" && "data" in value) return "[base64 omitted]";
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [cleanText(key), cleanField(key, item, depth + 1)]),
  );
}

/** A password looks like any other word, unless it is seen with its key. */
function cleanField(key: string, value: unknown, depth: number): unknown {
  const cleaned = cleanValue(value, depth);
  const isScalar = typeof cleaned === "string" || typeof cleaned === "number";
  if (!isScalar || !MAY_NAME_A_SECRET.test(key)) return cleaned;
  if (NAMES_A_PASSWORD.test(key) && /^[^$<{]/.test(String(cleaned))) return MASK;
  const opening = `${cleanText(key)}: "`;
  const masked = maskSecrets(`${opening}${cleaned}"`).slice(opening.length, -1);
  return masked === String(cleaned) ? cleaned : masked;
}
