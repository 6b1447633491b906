import { cutToCharacters } from "@mcp-sluice/internal/text";

const MINUTE_MS = 60_000;
const LISTED_NAMES = 10;

const UNITS: [name: string, ms: number][] = [
  ["day", 1440 * MINUTE_MS],
  ["hour", 60 * MINUTE_MS],
  ["minute", MINUTE_MS],
];

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** The first few names, and how many more there are. */
export function listed(names: string[], most = LISTED_NAMES): string {
  const more = names.length - most;
  return names.slice(0, most).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

export function shortened(text: string, characters: number): string {
  const kept = cutToCharacters(text, characters);
  return kept === text ? text : `${kept}…`;
}

export function oneLine(text: string, characters: number): string {
  return shortened(text.trim().replace(/\s+/g, " "), characters);
}

/** As in "5.5 hours". */
export function longDuration(ms: number): string {
  const unit = UNITS.find(([, size]) => ms >= size);
  if (!unit) return counted(Math.round(ms / 1000), "second");
  return counted(Math.round((ms / unit[1]) * 10) / 10, unit[0]);
}

/** As in "1h 15m". */
export function shortDuration(ms: number): string {
  if (ms < MINUTE_MS) return `${Math.floor(ms / 1000)}s`;
  const minutes = Math.round(ms / MINUTE_MS);
  const parts = [`${Math.floor(minutes / 60)}h`, `${minutes % 60}m`];
  return parts.filter((part) => !part.startsWith("0")).join(" ");
}

/** As in "2024-01-15 09:30", in UTC. */
export function minuteOf(time: string): string {
  return time.slice(0, 16).replace("T", " ");
}
