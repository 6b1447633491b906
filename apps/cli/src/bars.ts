import { isRecord, tryParse } from "@mcp-sluice/internal/json";

const EIGHTHS = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
const MIN_WIDTH = 10;

interface Point {
  timestamp: string;
  value: number;
}

/** Lines of `{timestamp, value}` as bars, oldest at the top. Undefined for any other text. */
export function drawSeries(jsonl: string, columns: number): string | undefined {
  const rows: unknown[] = jsonl.split("\n").map((line) => tryParse(line));
  if (!rows.every(isPoint)) return undefined;

  const points = rows.toSorted((a, b) => a.timestamp.localeCompare(b.timestamp));
  const largest = points.reduce((most, { value }) => Math.max(most, value), 0);
  const digits = points.reduce((most, { value }) => Math.max(most, String(value).length), 0);
  const lines = points.map(({ timestamp, value }) => {
    const label = `${timestamp.slice(0, 16).replace("T", " ")}  ${String(value).padStart(digits)} `;
    const room = Math.max(MIN_WIDTH, columns - label.length - 1);
    // Anything above zero stays visible.
    const eighths = value > 0 ? Math.ceil((value / largest) * room * 8) : 0;
    return `${label}${"█".repeat(Math.floor(eighths / 8))}${EIGHTHS[eighths % 8]}`.trimEnd();
  });
  return lines.join("\n");
}

function isPoint(row: unknown): row is Point {
  if (!isRecord(row) || Object.keys(row).length !== 2) return false;
  return typeof row.timestamp === "string" && typeof row.value === "number";
}
