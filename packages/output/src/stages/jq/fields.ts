// jq answers null for a field that does not exist, which looks like an answer. This finds such
// fields, and says what the input has in their place.
import { ToolError } from "@mcp-sluice/internal/errors";
import { isJsonObject, jqKey, jsonType, type JsonValue, tryParse } from "@mcp-sluice/internal/json";
import { cutToCharacters, nearestName } from "@mcp-sluice/internal/text";
import { mainRows, pathText } from "../../result/rows.js";
import { TALLY } from "./real-jq.js";

const MAX_LISTED_KEYS = 20;
const MAX_KEY_LENGTH = 60;
const MAX_KNOWN_KEYS = 1000;
const SAMPLE_ROWS = 100;

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
// A field in one of its three spellings, or else a string or a comment, in which a dot means nothing.
const FIELD = new RegExp(
  String.raw`\.(?:([A-Za-z_]\w*)|(${STRING})|\[(${STRING})\])|${STRING}|#.*`,
  "g",
);
const SHORT_OBJECT = new RegExp(String.raw`${STRING}|\{[\w\s,]+\}`, "g");
const MAY_BE_MISSING = /^\s*(?:\?|\/\/|[-+*/|]?=(?!=)|[!=]=\s*null)/;
// After these, a value has keys that the input does not show.
const MAKES_KEYS =
  /\b(?:fromjson|\w+_entries|match|capture|setpath|INDEX|del)\b|\)\s*:|\]\s*[-+*/|]?=(?!=)|\{\s*\$/;

interface Field {
  name: string;
  /** The rest of the filter. */
  after: string;
}

export function fieldsReadBy(given: string): Field[] {
  // `{name}` is short for `{name: .name}`.
  const filter = given.replace(SHORT_OBJECT, (token) =>
    token.startsWith("{") ? token.replace(/\w+/g, ".$&") : token,
  );
  return [...filter.matchAll(FIELD)].flatMap(
    ({ 0: whole, 1: bare, 2: dotted, 3: indexed, index }) => {
      const name = bare ?? tryParse(dotted ?? indexed ?? "", JSON.parse);
      return typeof name === "string" ? { name, after: filter.slice(index + whole.length) } : [];
    },
  );
}

/** The first field that the filter counts on and that is nowhere in its input, and the keys that are. */
export function missingField(
  filter: string,
  input: JsonValue,
): { name: string; known: string[] } | undefined {
  if (MAKES_KEYS.test(filter)) return undefined;
  const fields = fieldsReadBy(filter);
  const missing = new Set(fields.map(({ name }) => name));
  const rest = filter.replace(FIELD, (token) => (token.startsWith(".") ? " " : token));
  for (const { name, after } of fields) {
    if (
      MAY_BE_MISSING.test(after) ||
      [`${name}:`, `${name} :`, JSON.stringify(name)].some((key) => rest.includes(key))
    ) {
      missing.delete(name);
    }
  }
  if (TALLY.test(filter)) for (const name of ["key", "count", "sum"]) missing.delete(name);
  const known = new Set<string>();
  crossOff(input, missing, known);
  const [name] = missing;
  // An empty list has no fields, and may well be the whole answer.
  if (name === undefined || known.size === 0 || mainRows(input)?.rows.length === 0) {
    return undefined;
  }

  return { name, known: [...known] };
}

/** Throws if the filter reads a missing field by mistake, or else gives a note. */
export function checkFields(
  filter: string,
  input: JsonValue,
  answer: JsonValue,
): string | undefined {
  const missing = missingField(filter, input);
  if (!missing) return undefined;
  const { name, known } = missing;
  const near = nearestName(name, known);
  const message = `No object in the input has the field .${shownKey(name)}.`;
  const isBlank = [answer].flat().every((item) => item === null) && [answer].flat().length > 0;
  // To look for rows that have an error is a fair question, even if none has one.
  if (near === undefined && !isBlank) return message;
  const guess = near === undefined ? "" : `Did you mean .${shownKey(near)}? `;
  const suggestion = `${guess}${describeInput(input)} If it may be missing, write .${shownKey(name)}?`;
  throw new ToolError("JQ_ERROR", message, { suggestion });
}

/** It stops as soon as every name is found, which is mostly in the first row. */
function crossOff(value: JsonValue, missing: Set<string>, known: Set<string>): void {
  if (Array.isArray(value)) {
    for (const item of value) {
      if (missing.size === 0) return;
      crossOff(item, missing, known);
    }
  } else if (isJsonObject(value)) {
    for (const name of missing) if (Object.hasOwn(value, name)) missing.delete(name);
    if (missing.size === 0) return;
    for (const key in value) {
      if (known.size < MAX_KNOWN_KEYS && key.length <= MAX_KEY_LENGTH) known.add(key);
      crossOff(value[key] ?? null, missing, known);
    }
  }
}

/** The input's keys, and the path and the keys of its rows. */
export function describeInput(input: JsonValue): string {
  const whole = isJsonObject(input)
    ? `The filter's input is one object${withKeys([input])}.`
    : `The filter's input is one ${jsonType(input)}.`;
  const found = mainRows(input);
  if (!found) return whole;
  const { rows, path } = found;
  const reach = `Reach its ${rows.length} rows${withKeys(rows.slice(0, SAMPLE_ROWS))} as ${pathText(path)}[].`;
  return `${whole} ${reach}`;
}

function withKeys(values: JsonValue[]): string {
  const keys = new Set(values.filter(isJsonObject).flatMap((object) => Object.keys(object)));
  if (keys.size === 0) return "";
  const listed = [...keys].slice(0, MAX_LISTED_KEYS).map(shownKey).join(", ");
  return ` (keys: ${listed}${keys.size > MAX_LISTED_KEYS ? ", and more" : ""})`;
}

function shownKey(key: string): string {
  return jqKey(cutToCharacters(key, MAX_KEY_LENGTH));
}
