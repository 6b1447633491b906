// A tool asks for bars in its listing: `_meta["mcp-sluice/bars"]` names the numeric fields to show.
import { isRecord, tryParse } from "@mcp-sluice/internal/json";
import { cutToCharacters } from "@mcp-sluice/internal/text";
import type { Tool } from "@modelcontextprotocol/sdk/types.js";

const EIGHTHS = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
const MIN_WIDTH = 10;
const MAX_LABEL = 40;
const TIME = /^\d{4}-\d\d-\d\d(?:T|$)/;

export function barFieldsOf({ _meta }: Tool): string[] | undefined {
  const fields = _meta?.["mcp-sluice/bars"];
  return Array.isArray(fields) ? fields.map(String) : undefined;
}

/**
 * Lines of JSON as bars. A row's first field is its label, and the first of `fields` that the rows
 * have is drawn. Times run from the oldest down. Undefined for text of any other shape.
 */
export function drawBars(jsonl: string, fields: string[], columns: number): string | undefined {
  const rows: unknown[] = jsonl.split("\n").map((line) => tryParse(line));
  if (!rows.every(isRecord)) return undefined;
  const [labelField = "", ...others] = Object.keys(rows[0] ?? {});
  const shown = fields.filter((field) => others.includes(field));
  const [drawn = ""] = shown;
  const isBar = (row: Record<string, unknown>): boolean =>
    typeof row[labelField] === "string" && typeof row[drawn] === "number";
  if (!rows.every(isBar)) return undefined;

  const bars = rows.map((row) => ({
    label: String(row[labelField]),
    value: Number(row[drawn]),
    cells: shown.map((field) => JSON.stringify(row[field] ?? "?").replaceAll('"', "")),
  }));
  if (bars.every(({ label }) => TIME.test(label))) {
    bars.sort((a, b) => a.label.localeCompare(b.label));
    for (const bar of bars) bar.label = bar.label.slice(0, 16).replace("T", " ");
  }
  // Where a row has more fields than are shown, a heading says which these are.
  if (others.length > 1) bars.unshift({ label: labelField, value: 0, cells: shown });

  const starts = align(bars.map(({ label, cells }) => [shorten(label), ...cells]));
  const largest = bars.reduce((most, { value }) => Math.max(most, value), 0);
  const lines = bars.map(({ value }, index) => {
    const start = `${starts[index]} `;
    const room = Math.max(MIN_WIDTH, columns - start.length - 1);
    return `${start}${barOf(value, largest, room)}`.trimEnd();
  });
  return lines.join("\n");
}

/** The largest value fills `room` columns. Anything above zero stays visible. */
export function barOf(value: number, largest: number, room: number): string {
  const eighths = value > 0 ? Math.ceil((value / largest) * room * 8) : 0;
  return `${"█".repeat(Math.floor(eighths / 8))}${EIGHTHS[eighths % 8]}`;
}

export function shorten(label: string): string {
  const line = label.replace(/\s+/g, " ");
  return line.length > MAX_LABEL ? `${cutToCharacters(line, MAX_LABEL - 1)}…` : line;
}

/** The labels to the left, and numbers to the right. */
export function align(table: string[][], labels = 1): string[] {
  const widths = (table[0] ?? []).map((_, column) =>
    table.reduce((most, cells) => Math.max(most, cells[column]?.length ?? 0), 0),
  );
  const pad = (cell: string, column: number): string =>
    column < labels ? cell.padEnd(widths[column] ?? 0) : cell.padStart(widths[column] ?? 0);
  return table.map((cells) => cells.map(pad).join("  "));
}
