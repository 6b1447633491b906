// jq can see how its input orders keys and spells numbers, and JavaScript values have lost both.
// So jq may take over from the shortcut only where their JSON is what it would have had itself.
import { isJsonObject, type JsonValue } from "@mcp-sluice/internal/json";
import { isIntegerKey, type Node, nodesIn } from "./shortcut/syntax.js";

// Below this, jq prints a number with an exponent if it computed it, and without if it read it.
const TINY = 1e-4;
// A number with a fraction or an exponent, where a JSON value may end.
const DECIMAL = /(?<![\w.])\d+(?=[.eE])(?:\.\d+)?(?:[eE][+-]?\d+)?(?=[ \t]*(?:[,\]}\r\n]|$))/g;

/** Whether jq would have had these outputs, spelt so. `text` is the input, if that came as text. */
export function keepsSpelling(outputs: JsonValue[], stages: Node[], text?: string): boolean {
  const computes = stages
    .flatMap(nodesIn)
    .some(({ type }) => type === "builtin" || type === "operator");
  if (text === undefined && !computes) return true;
  const numbers = new Set<number>();
  const isPlain = (value: JsonValue): boolean => {
    if (typeof value === "number") {
      const size = Math.abs(value);
      numbers.add(size);
      return Object.is(value, 0) || (size >= TINY && size <= Number.MAX_SAFE_INTEGER);
    }
    if (Array.isArray(value)) return value.every(isPlain);
    if (!isJsonObject(value)) return true;
    const isReordered = text !== undefined && isIntegerKey(Object.keys(value)[0] ?? "");
    return !isReordered && Object.values(value).every(isPlain);
  };
  if (!isPlain(outputs)) return false;
  if (text === undefined || numbers.size === 0) return true;
  for (const [written] of text.matchAll(DECIMAL)) {
    if (numbers.has(Number(written)) && String(Number(written)) !== written) return false;
  }
  return true;
}
