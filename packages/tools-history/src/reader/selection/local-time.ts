// Days are the person's days: those of the time zone in which the server runs.
const MINUTE_MS = 60_000;

/** The instant at which a clock in UTC shows what the local clock shows at `time`. */
export function wallClock(time: number): number {
  return time - new Date(time).getTimezoneOffset() * MINUTE_MS;
}

export function localDay(time: number): string {
  return new Date(wallClock(time)).toISOString().slice(0, 10);
}

/** A reading of the local clock as ISO text, with the offset that held then. */
export function withOffset(wall: number): string {
  const clock = new Date(wall).toISOString().slice(0, 19);
  const minutes = -new Date(clock).getTimezoneOffset();
  const size = new Date(Math.abs(minutes) * MINUTE_MS).toISOString().slice(11, 16);
  return minutes === 0 ? `${clock}Z` : `${clock}${minutes < 0 ? "-" : "+"}${size}`;
}

/** Timestamps are shown in UTC, so an answer by days says so when the days are another zone's. */
export function zoneNotes(): string[] {
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  return timeZone === "UTC" ? [] : [`Days, and times without a zone, are those of ${timeZone}.`];
}
