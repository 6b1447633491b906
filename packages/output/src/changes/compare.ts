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
  const byLines = (old: TextResult, now: TextResult): Changes | undefined => {
    const changes = compareLines(old.text, now.text, maxMoves, meter);
    return changes && { type: "lines", text: now, ...changes };
  };
  const [from, to] = [dataIn(before), dataIn(after)];
  if (from && to) {
    const data = compareData(from.value, to.value, (old, now) => {
      const isLong = now.length >= LONG_STRING && now.includes("\n");
      const { lines } = (isLong ? compareLines(old, now, maxMoves, meter) : undefined) ?? {};
      return lines && { lines: lines.map(({ sign, number, text }) => `${sign}${number}| ${text}`) };
    });
    if (from.remarks !== to.remarks) {
      data.fields = { ...data.fields, "beside the data": { from: from.remarks, to: to.remarks } };
    }
    // Texts with the same data can still differ, such as in a comment.
    const isAllSaid = countOf(data) > 0 || data.reordered || before.text === after.text;
    if (isAllSaid || typeof after.value() !== "string") return { type: "data", data };
    return byLines(before.asText(), after.asText()) ?? { type: "data", data };
  }
  const [old, now] = [markdownOf(before), markdownOf(after)];
  // Pages with the same words can still differ in their markup.
  return old && now && old.text !== now.text
    ? byLines(old, now)
    : byLines(before.asText(), after.asText());
}

export function countOf({
  added = [],
  removed = [],
  changed = [],
  fields = {},
}: DataChanges): number {
  return added.length + removed.length + changed.length + Object.keys(fields).length;
}

/** `remarks` holds the text round the data, and any row that was set apart from it. */
function dataIn(result: Result): { value: JsonValue; remarks: string } | undefined {
  const value = result.value();
  if (typeof value !== "string") return { value, remarks: "" };
  const found = dataOfText(result.asText());
  if (!found || found.reading.readable !== undefined) return undefined;
  return { value: found.reading.value, remarks: found.notes.join(" ") };
}
