import type { JsonValue } from "@mcp-sluice/internal/json";
import { encode, rawString } from "@toon-format/toon";

export function formatToon(value: JsonValue): string {
  // Left alone, the library quotes a large bigint, which would turn a number into a string.
  return encode(hasBigint(value) ? withBareDigits(value) : value);
}

function hasBigint(value: JsonValue): boolean {
  if (typeof value !== "object" || value === null) return typeof value === "bigint";
  return Object.values(value).some(hasBigint);
}

function withBareDigits(value: JsonValue): unknown {
  if (typeof value === "bigint") return rawString(String(value));
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(withBareDigits);
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, withBareDigits(item)]),
  );
}
