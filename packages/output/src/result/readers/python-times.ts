// Python's dates and times as ISO text. One with a zone becomes UTC, so that all of them sort.
import { type JsonValue, stringifyJson } from "@mcp-sluice/internal/json";

const DAY_SECONDS = 86_400;

/** Undefined if the call is not understood, and so has to stay as it was written. */
export function isoText(
  name: string,
  positional: JsonValue[],
  named: [string, JsonValue][],
): string | undefined {
  const parts = positional.map(Number);
  if (!parts.every(Number.isInteger) || named.some(([key]) => key !== "tzinfo")) return undefined;
  if (name === "time") parts.unshift(1970, 1, 1);
  const digits = (place: number, width = 2): string =>
    String(parts[place] ?? 0).padStart(width, "0");
  const date = `${digits(0, 4)}-${digits(1)}-${digits(2)}`;
  if (name === "date") return date;

  const local = `${date}T${digits(3)}:${digits(4)}:${digits(5)}`;
  const fraction = parts[6] ? `.${digits(6, 6)}` : "";
  const zone = named[0]?.[1];
  const time =
    zone === undefined
      ? local + fraction
      : inUtc(local, fraction, offsetOf(stringifyJson(zone), local));
  return name === "time" ? time?.slice(date.length + 1) : time;
}

/** The text inside a `Timestamp` of pandas. */
export function isoOfStamp(stamp: string): string | undefined {
  const [, date, time, fraction = "", offset] =
    /^([\d-]{10}) ([\d:]{8})(\.\d+)?([-+]\d\d:?\d\d)?$/.exec(stamp) ?? [];
  if (!date) return undefined;
  const local = `${date}T${time}`;
  return offset ? inUtc(local, fraction, secondsOf(offset)) : local + fraction;
}

function inUtc(local: string, fraction: string, offset: number): string | undefined {
  const utc = new Date(Date.parse(`${local}Z`) - offset * 1000);
  return Number.isNaN(utc.getTime()) ? undefined : `${utc.toISOString().slice(0, 19)}${fraction}Z`;
}

/** Seconds east of UTC, or NaN for a zone that is not known. */
function offsetOf(zone: string, local: string): number {
  if (zone.includes("timedelta(")) {
    const amount = (unit: string): number =>
      Number(new RegExp(`\\b${unit}=(-?\\d+)`).exec(zone)?.[1] ?? 0);
    return amount("days") * DAY_SECONDS + amount("seconds");
  }
  if (/\b(?:tz)?utc\b/i.test(zone)) return 0;
  const timeZone = /[A-Z]\w{1,30}\/[\w/+-]{1,40}/.exec(zone)?.[0];
  if (!timeZone) return Number.NaN;
  const wall = Date.parse(`${local}Z`);
  try {
    // The first answer is for a moment some hours off, which matters on the day that clocks change.
    return offsetAt(timeZone, wall - offsetAt(timeZone, wall) * 1000);
  } catch (error) {
    if (error instanceof RangeError) return Number.NaN;
    throw error;
  }
}

// Making a format takes far longer than using one.
const formats = new Map<string, Intl.DateTimeFormat>();

function offsetAt(timeZone: string, time: number): number {
  const key = timeZone.toLowerCase();
  const format =
    formats.get(key) ?? new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
  formats.set(key, format);
  return secondsOf(format.format(time).split("GMT")[1] ?? "");
}

function secondsOf(offset: string): number {
  const [, sign, hours = 0, minutes = 0] = /^([-+])(\d\d):?(\d\d)/.exec(offset) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60);
}
