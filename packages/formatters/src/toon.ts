import { isContainer, isIntegerKey, isNumber, type JsonValue } from "@mcp-sluice/internal/json";
import { encode, rawString } from "@toon-format/toon";

export function formatToon(value: JsonValue): string {
  if (!needsCare(value)) return encode(value);
  const tag = `k${crypto.randomUUID().replaceAll("-", "")}_`;
  return encode(prepared(value, tag)).replace(new RegExp(`${tag}(\\d+)`, "g"), '"$1"');
}

/** The library would quote a large bigint, respell 1.10, and move a key such as "404" to the front. */
function needsCare(value: JsonValue): boolean {
  if (!isContainer(value)) return typeof value !== "number" && isNumber(value);
  if (Array.isArray(value)) return value.some(needsCare);
  return Object.entries(value).some(([key, item]) => isIntegerKey(key) || needsCare(item));
}

function prepared(value: JsonValue, tag: string): unknown {
  if (!isContainer(value)) return needsCare(value) ? rawString(String(value)) : value;
  if (Array.isArray(value)) return value.map((item) => prepared(item, tag));
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      isIntegerKey(key) ? tag + key : key,
      prepared(item, tag),
    ]),
  );
}
