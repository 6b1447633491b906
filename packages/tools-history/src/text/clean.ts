// Every text that leaves a transcript passes through here first.
import { isRecord } from "@mcp-sluice/internal/json";
import { isSecretField, MASK, maskSecrets } from "@mcp-sluice/internal/text";
import { omitBase64 } from "./base64.js";

// Well inside the pipeline's own limit, so that one odd input cannot fail a whole query.
const MAX_DEPTH = 32;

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
    Object.entries(value).map(([key, item]) => [
      cleanText(key),
      isSecretField(key, item) ? MASK : cleanValue(item, depth + 1),
    ]),
  );
}
