// `grep` with `stats_only`: how often the pattern's first group has each value.
import { type JsonValue, stringifyJson } from "@mcp-sluice/internal/json";
import { spelt } from "../profile/spelt.js";
import { valueResult } from "../result/create.js";
import { linesOf } from "../result/lines.js";
import { stringsIn, wholePart } from "../result/parts.js";
import { mainRows } from "../result/rows.js";
import { withoutColours } from "../text/colours.js";
import type { Draft } from "./draft.js";
import type { Regex } from "./grep-text.js";

const SHOWN_ROWS = 10;

export function tallyOfGroup(value: JsonValue, regex: Regex): Draft {
  return { result: valueResult(countGroup(value, regex)), isTally: true, showRows: SHOWN_ROWS };
}

/** The commonest values in a sentence, for a search that has found more than its first page shows. */
export function noteOnGroup(value: JsonValue, regex: Regex): string {
  const { distinct, tally } = countGroup(value, regex);
  const commonest = tally.slice(0, SHOWN_ROWS / 2).map(([key, count]) => `${spelt(key)}×${count}`);
  const others = distinct > commonest.length ? `, and ${distinct - commonest.length} others` : "";
  return `In all matches, the first group is ${commonest.join(", ")}${others}.`;
}

function countGroup(
  value: JsonValue,
  regex: Regex,
): { count: number; distinct: number; tally: [string | null, number][] } {
  const counts = new Map<string | null, number>();
  let count = 0;
  const search = (text: string): void => {
    for (const line of linesOf(text)) {
      const plain = withoutColours(line.text);
      const matcher = regex.test(plain) ? regex.matcher(plain) : undefined;
      while (matcher?.find()) {
        if (matcher.end() === matcher.start()) continue;
        const key = matcher.group(1);
        counts.set(key, (counts.get(key) ?? 0) + 1);
        count++;
      }
    }
  };
  for (const row of mainRows(value)?.rows ?? [value]) {
    const before = count;
    for (const part of stringsIn(wholePart(row), 1)) search(part.value);
    // A pattern may span a key and its value, which only the row's JSON has side by side.
    if (count === before && typeof row !== "string") search(stringifyJson(row));
  }
  const tally = [...counts].sort(([, a], [, b]) => b - a);
  return { count, distinct: counts.size, tally };
}
