// Each of these returns a setting's value, or refuses it by its key.
import { isRecord } from "@mcp-sluice/internal/json";
import { configError, configSection } from "@mcp-sluice/internal/project";

const MAX_TIMEOUT_MS = 86_400_000;

export function objectAt(value: unknown, key: string, known: string[]): Record<string, unknown> {
  return configSection({ [key]: value }, key, known);
}

export function duration(value: unknown, key: string): number {
  if (typeof value === "number" && value >= 1 && value <= MAX_TIMEOUT_MS) return value;
  throw configError(`needs milliseconds from 1 to ${MAX_TIMEOUT_MS} at "${key}"`);
}

export function flag(value: unknown, key: string): boolean {
  if (typeof value === "boolean") return value;
  throw configError(`needs true or false at "${key}"`);
}

export function isWord(value: unknown): value is string {
  return typeof value === "string" && !value.includes("\0");
}

/** What lies under these keys, if anything does. It refuses nothing. */
export function at(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key) => (isRecord(inner) ? inner[key] : undefined), value);
}
