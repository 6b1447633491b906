import { cutToCharacters } from "@mcp-sluice/internal/text";
import { ToolError } from "@mcp-sluice/kit";

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const UNITS = new Map([
  ["h", HOUR_MS],
  ["d", DAY_MS],
  ["w", 7 * DAY_MS],
]);
const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?$/i;

/** In milliseconds, with both ends included. */
export interface Period {
  from: number;
  to: number;
}

/** An instant, or the whole of a local day. Undefined for text that is neither. */
export function parseTime(text: string): Period | undefined {
  const [, day = "", clock, zone = ""] = TIME.exec(text) ?? [];
  const from = Date.parse(`${day}T${clock ?? "00:00"}${zone}`);
  // Date.parse takes 30 February for a day in March.
  const exists = !Number.isNaN(from) && new Date(`${day}T00:00Z`).toISOString().startsWith(day);
  if (!exists) return undefined;
  // A day on which the clocks change is not 24 hours long.
  return { from, to: clock ? from : new Date(from).setHours(24, 0, 0, 0) - 1 };
}

/** Undefined when neither end is given. */
export function periodBetween(since = "", until = ""): Period | undefined {
  if (since === "" && until === "") return undefined;
  const from = since === "" ? -Infinity : parseEnd(since, "since").from;
  const to = until === "" ? Infinity : parseEnd(until, "until").to;
  if (from <= to) return { from, to };
  throw new ToolError("VALIDATION_ERROR", "since is later than until.", {
    suggestion: "Swap them.",
  });
}

function parseEnd(text: string, parameter: string): Period {
  const [, count, unit = ""] = /^(\d+)([hdw])$/.exec(text.trim()) ?? [];
  const then = Date.now() - Number(count) * (UNITS.get(unit) ?? 0);
  const period = count ? { from: then, to: then } : parseTime(text.trim());
  if (period) return period;
  const message = `${parameter} is not a time: "${cutToCharacters(text, 100)}".`;
  throw new ToolError("VALIDATION_ERROR", message, {
    suggestion: "Write 2026-03-01, 2026-03-01T14:30Z, or an age such as 12h, 7d or 2w.",
  });
}
