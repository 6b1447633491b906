import type { JsonObject, JsonValue } from "@mcp-sluice/internal/json";
import { charge, type Meter } from "../../../contract/meter.js";
import { NeedsRealJq, type Regex } from "./syntax.js";

/** What every step of a running filter can reach. */
export interface Scope extends Meter {
  /** Says which rows lack deferred fields. Such a row can be passed on, but not looked at as a whole. */
  isIncomplete: ((value: JsonValue) => boolean) | undefined;
  matches: Matcher;
}

/** Runs one of the filter's patterns. */
export type Matcher = (regex: Regex, input: JsonValue, scope: Scope) => boolean;

export function keysOf(object: JsonObject, scope: Scope): string[] {
  if (scope.isIncomplete?.(object)) throw new NeedsRealJq();
  const keys = Object.keys(object);
  charge(scope, keys.length);
  return keys;
}
