import { stringifyJson } from "@mcp-sluice/internal/json";
import { type Budget, isWithin, mostBytes, scale } from "../core/budget.js";
import type { Content } from "../core/content.js";
import { findRows, withRows } from "../core/rows.js";
import { sizeOf } from "../core/size.js";
import type { Frame } from "./frame.js";
import { shortenStrings } from "./shrink.js";

const OVERSIZE = 4;

/**
 * Whether what would be shown is so far over the budget that a full first page would be wasted.
 * Such data is better met with a few rows and an outline from which to write a filter.
 */
export function needsSample(
  { value }: Content,
  { showRows, maxMessageLength }: Pick<Frame, "showRows" | "maxMessageLength">,
  budget: Budget,
): boolean {
  const threshold = scale(budget, OVERSIZE);
  const limit = mostBytes(threshold);
  if (typeof value !== "object" || limit === Infinity) return false;

  const found = showRows === Infinity ? undefined : findRows(value);
  const visible = found ? withRows(value, found.path, found.rows.slice(0, showRows)) : value;
  const shown = shortenStrings(visible, maxMessageLength);
  const size = sizeOf(shown, limit);
  if (size <= Math.min(budget.bytes, budget.tokens)) return false;
  return size > limit || !isWithin(threshold, stringifyJson(shown));
}
