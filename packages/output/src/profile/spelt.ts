import { type JsonValue, stringifyJson } from "@mcp-sluice/internal/json";
import { cutToCharacters } from "@mcp-sluice/internal/text";

const MAX_LENGTH = 60;

/** A value as JSON on one line. One that was cut has an ellipsis after it, outside any quotes. */
export function spelt(value: JsonValue, maxLength = MAX_LENGTH): string {
  const whole = typeof value === "string" ? value : stringifyJson(value);
  const kept = cutToCharacters(whole, maxLength);
  const json = typeof value === "string" ? JSON.stringify(kept) : kept;
  // Some readers end a line at these, which JSON leaves as they are.
  const escaped = json.replace(
    /[\u0085\u2028\u2029]/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return kept === whole ? escaped : `${escaped}…`;
}
