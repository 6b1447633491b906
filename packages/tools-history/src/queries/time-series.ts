import { reply, ToolError } from "@mcp-sluice/kit";
import { groupBy, shareOf } from "../collections.js";
import { wallClock, withOffset, zoneNotes } from "../reader/selection/local-time.js";
import { callsWhere } from "./matching.js";
import type { Query, Row } from "./query.js";

const HOUR_MS = 3_600_000;
const WIDTHS = { hour: HOUR_MS, day: 24 * HOUR_MS, week: 7 * 24 * HOUR_MS };
const A_MONDAY = Date.UTC(1970, 0, 5);
const MAX_BUCKETS = 100_000;
const SHOWN = 200;

interface Args {
  interval: keyof typeof WIDTHS;
  metric: "tool-calls" | "error-rate";
  where?: string;
}

export const timeSeries: Query<Args> = async (history, { interval, metric, ...args }, context) => {
  const { calls, notes } = await callsWhere(history, args, context);
  const dated = calls.filter((call) => call.turn.entry.timestamp !== undefined);
  if (dated.length < calls.length) {
    notes.push(`Calls with no timestamp are left out: ${calls.length - dated.length}.`);
  }

  const width = WIDTHS[interval];
  const buckets = groupBy(dated, (call) =>
    Math.floor((wallClock(call.turn.entry.time) - A_MONDAY) / width),
  );
  const used = [...buckets.keys()].sort((a, b) => b - a);
  const [newest = 0, oldest = 1] = [used[0], used.at(-1)];
  if (newest - oldest >= MAX_BUCKETS) {
    throw new ToolError(
      "LIMIT_EXCEEDED",
      `The series is longer than the limit of ${MAX_BUCKETS} points.`,
      {
        suggestion: "Use a longer interval, or narrow it: where timestamp >= '2026-01-01'.",
      },
    );
  }

  const rows: Row[] = [];
  for (let bucket = newest; bucket >= oldest; bucket--) {
    const inside = buckets.get(bucket) ?? [];
    const errors = inside.filter((call) => call.status === "error").length;
    rows.push({
      timestamp: withOffset(A_MONDAY + bucket * width),
      value: metric === "tool-calls" ? inside.length : shareOf(errors, inside.length),
    });
  }
  return reply(rows, { notes: [...new Set([...notes, ...zoneNotes()])], showRows: SHOWN });
};
