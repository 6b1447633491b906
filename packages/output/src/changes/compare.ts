// Compares two results as data if both are data, and by their lines otherwise.
import type { JsonValue } from "@mcp-sluice/internal/json";
import type { Meter } from "../contract/meter.js";
import { LONG_STRING } from "../result/parts.js";
import { dataOfText, markdownOf } from "../result/reading-of.js";
import type { Result, TextResult } from "../result/result.js";
import { compareLines, type LineChanges } from "./lines.js";
import { compareData, type DataChanges } from "./rows.js";

export type Changes =
  | { type: "data"; data: DataChanges }
  /** `text` is the later text, in which the lines are numbered. */
  | ({ type: "lines"; text: TextResult } & LineChanges);

/** Undefined if two texts are too unlike to be compared within `maxMoves`. */
export function compare(
  before: Result,
  after: Result,
  maxMoves: number,
  meter: Meter,
): Changes | undefined {
  const [from, to] = [dataIn(before), dataIn(after)];
  if (from !== undefined && to !== undefined) {
    const data = compareData(from, to, (old, now) => {
      const isLong = now.length >= LONG_STRING && now.includes("\n");
      const { lines } = (isLong ? compareLines(old, now, maxMoves, meter) : undefined) ?? {};
      return lines && { lines: lines.map(({ sign, number, text }) => `${sign}${number}| ${text}`) };
    });
    // Texts with the same data can still differ in a comment, or in the prose round it.
    const isSameData = countOf(data) === 0;
    if (!isSameData || Array.isArray(to) || typeof after.value() !== "string") {
      return { type: "data", data };
    }
  }
  const [old, now] = [before, after].map((result) => markdownOf(result) ?? result.asText());
  const changes = old && now && compareLines(old.text, now.text, maxMoves, meter);
  return changes && { type: "lines", text: now, ...changes };
}

export function countOf({
  added = [],
  removed = [],
  changed = [],
  fields = {},
}: DataChanges): number {
  return added.length + removed.length + changed.length + Object.keys(fields).length;
}

function dataIn(result: Result): JsonValue | undefined {
  const value = result.value();
  if (typeof value !== "string") return value;
  const { reading } = dataOfText(result.asText()) ?? {};
  return reading?.readable === undefined ? reading?.value : undefined;
}
