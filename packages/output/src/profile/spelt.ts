import { type JsonValue, stringifyJson } from "@mcp-sluice/internal/json";
import { cutToCharacters } from "@mcp-sluice/internal/text";

const MAX_LENGTH = 60;
const MAX_PATH = 500;
const PATH = /^[\w$@:-]*[./\\][!-~]*$/;

/**
 * A value as JSON on one line, with an ellipsis outside the quotes where it was cut. Of a path or a
 * dotted name, the end says the most.
 */
export function spelt(value: JsonValue, maxLength = MAX_LENGTH): string {
  const whole = typeof value === "string" ? value : stringifyJson(value);
  const keepsEnd = typeof value === "string" && value.length < MAX_PATH && PATH.test(value);
  const kept = keepsEnd ? lastSteps(whole, maxLength) : cutToCharacters(whole, maxLength);
  const json = typeof value === "string" ? JSON.stringify(kept) : kept;
  // Some readers end a line at these, which JSON leaves as they are.
  const escaped = json.replace(
    /[\u0085\u2028\u2029]/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return kept === whole ? escaped : keepsEnd ? `…${escaped}` : `${escaped}…`;
}

function lastSteps(path: string, maxLength: number): string {
  return path.length <= maxLength
    ? path
    : path.slice(-maxLength).replace(/^[^./\\]*(?=[./\\].{12})/, "");
}
