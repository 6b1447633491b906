import { isRecord } from "@mcp-sluice/internal/json";
import { invalid } from "../errors.js";

/**
 * An update and its field mask, from values keyed by dotted paths. An undefined value is in
 * neither, so Google leaves that field alone.
 */
export function patch(values: Record<string, unknown>): {
  update: Record<string, unknown>;
  fields: string;
} {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  if (given.length === 0) throw nothingToChange();
  const update: Record<string, unknown> = {};
  for (const [path, value] of given) place(update, path.split("."), value);
  return { update, fields: given.map(([path]) => path).join(",") };
}

export function nothingToChange(): Error {
  return invalid("The call changes nothing.", "Give at least one of the action's optional fields.");
}

function place(
  target: Record<string, unknown>,
  [key = "", ...rest]: string[],
  value: unknown,
): void {
  if (rest.length === 0) {
    target[key] = value;
    return;
  }
  const inner = isRecord(target[key]) ? target[key] : {};
  target[key] = inner;
  place(inner, rest, value);
}
