import { isContainer, type JsonValue } from "@mcp-sluice/internal/json";

/** About the length of the value's minified JSON. Counting stops once it is past `limit`. */
export function sizeOf(value: JsonValue, limit = Infinity): number {
  return measure(value, limit, true);
}

/** Whether the value's text is longer than `limit` in every format. A table drops the keys. */
export function surelyExceeds(value: JsonValue, limit: number): boolean {
  return limit !== Infinity && measure(value, limit, false) > limit;
}

function measure(value: JsonValue, limit: number, asJson: boolean): number {
  if (typeof value === "string") return value.length + (asJson ? 2 : 0);
  if (typeof value === "bigint") return digitsIn(value);
  if (!isContainer(value)) return String(value).length;
  let size = asJson ? 2 : 0;
  if (Array.isArray(value)) {
    for (const item of value) {
      if (size > limit) break;
      size += measure(item, limit - size, asJson) + (size > 0 ? 1 : 0);
    }
    return size;
  }
  for (const key in value) {
    if (size > limit) break;
    size += measure(value[key] ?? null, limit - size, asJson) + (asJson ? key.length + 4 : 0);
  }
  return size;
}

/** It may be a little low for a huge integer, which is slow to write in decimal but quick in hex. */
function digitsIn(value: bigint): number {
  const { length } = value.toString(16);
  return length < 100 ? String(value).length : Math.floor((length - 2) * Math.log10(16)) + 1;
}
