import { pace } from "@mcp-sluice/internal/process";
import type { JsonObject, JsonValue } from "@mcp-sluice/internal/json";
import { NeedsRealJq, type Regex } from "./syntax.js";

// This many steps take a few milliseconds, after which other calls may get a turn.
const STEPS_A_SLICE = 200_000;
// Work that cannot be paused for this long, some tens of milliseconds, is left to real jq.
const MAX_STEPS_WITHOUT_PAUSE = 1_500_000;

/** What the shortcut may do before it pauses, or hands the filter over. */
export interface Meter {
  /** The steps taken since the last pause. */
  steps: number;
  /** Says which rows may lack fields. Such a row can be passed on, but not looked at as a whole. */
  isIncomplete: ((value: JsonValue) => boolean) | undefined;
  matches: Matcher;
  signal: AbortSignal | undefined;
}

/** Runs one of the filter's patterns. */
export type Matcher = (regex: Regex, input: JsonValue, meter: Meter) => boolean;

export function charge(meter: Meter, steps: number): void {
  meter.steps += Math.ceil(steps);
  if (meter.steps > MAX_STEPS_WITHOUT_PAUSE) throw new NeedsRealJq();
}

export function keysOf(object: JsonObject, meter: Meter): string[] {
  if (meter.isIncomplete?.(object)) throw new NeedsRealJq();
  const keys = Object.keys(object);
  charge(meter, keys.length);
  return keys;
}

export async function inSlices<Item>(
  items: Item[],
  meter: Meter,
  visit: (item: Item) => void,
): Promise<void> {
  const rest = items.values();
  while (visitSlice(rest, meter, visit)) await pauseIfDue(meter);
}

export async function pauseIfDue(meter: Meter): Promise<void> {
  if (meter.steps <= STEPS_A_SLICE) return;
  await pace(meter.signal);
  meter.steps = 0;
}

/** Whether it stopped for a pause. */
function visitSlice<Item>(
  items: Iterable<Item>,
  meter: Meter,
  visit: (item: Item) => void,
): boolean {
  for (const item of items) {
    visit(item);
    if (++meter.steps > STEPS_A_SLICE) return true;
  }
  return false;
}
