// Fits a result that has an output schema. Only lists, maps and long strings get shorter, and no mark is
// put among their items, so the value keeps its shape. The field `truncated` says what was cut.
import {
  isJsonObject,
  type JsonObject,
  type JsonValue,
  stringifyJson,
} from "@mcp-sluice/internal/json";
import { noteText } from "@mcp-sluice/internal/mcp";
import { cutToCharacters, TRUNCATION_MARKER } from "@mcp-sluice/internal/text";
import { type Answer, callText, textsOf } from "./contract/answer.js";
import { budgetOf, isWithin, mostBytes } from "./contract/budget.js";
import { serialize } from "./contract/limits.js";
import type { CallOptions } from "./contract/options.js";
import type { OutputParams } from "./contract/params.js";
import { newResultId } from "./contract/store.js";
import { storeResult } from "./host/stores/results.js";
import { afterSuccess, fitError } from "./page/fit-error.js";
import { largestAccepted } from "./page/largest.js";
import { findRows, pathText, withRows } from "./result/rows.js";
import { sizeOf } from "./result/size.js";

// A shorter string may be a date or an id, which its schema would not accept cut.
const LEAST_CHARACTERS = 200;
// An object with more keys than this is a map, and not a record with required fields.
const LEAST_KEYS = 100;

/** `conforms` says whether a cut value still satisfies the tool's listing. */
export async function answerTyped(
  value: JsonObject,
  params: OutputParams,
  options: CallOptions,
  conforms: (cut: unknown) => Promise<boolean>,
): Promise<Answer> {
  const budget = budgetOf(params, options);
  const { notes = [], showRows = Infinity } = options;
  const { rows = [], path = [] } = findRows(value) ?? {};
  const fitting = (data: JsonObject, notice: string | undefined): Answer | undefined => {
    if (sizeOf(data, mostBytes(budget)) > mostBytes(budget) * 2) return undefined;
    const answer = { blocks: [stringifyJson(data)], notice, structuredContent: portable(data) };
    return isWithin(budget, textsOf(answer)) ? answer : undefined;
  };
  const whole =
    rows.length <= showRows && fitting(value, notes.length > 0 ? noteText(notes) : undefined);
  if (whole) return whole;

  const id = newResultId();
  const cut = (data: JsonValue, summary: string, offset: number): Answer | undefined => {
    const next = { id, offset };
    const notice = [`[OUTPUT TRUNCATED: ${summary}]`, ...notes, `Next: ${callText(next, options)}`];
    const truncated = { summary: [summary, ...notes].join(". "), next };
    return fitting({ ...(isJsonObject(data) && data), truncated }, notice.join("\n"));
  };
  const firstRows = (count: number): Answer | undefined =>
    cut(
      withRows(value, path, rows.slice(0, count)),
      `${count} of ${rows.length} rows of ${pathText(path)}`,
      count,
    );
  const shortened = (size: number): Answer | undefined =>
    cut(shorten(value, size), "long lists, maps and strings are shortened", 0);

  try {
    await storeResult(
      id,
      { kind: "value", text: serialize(value), format: "json", notes: options.notes },
      options,
    );
  } catch (error) {
    return fitError(afterSuccess(error, undefined, options), params, options);
  }
  const answer =
    largestAccepted(1, Math.min(rows.length - 1, showRows), firstRows, Boolean) ??
    largestAccepted(0, budget.bytes, shortened, Boolean);
  if (answer && (await conforms(answer.structuredContent))) return answer;
  const problem = new Error("It is too long, and cannot be cut to a value that fits its schema.");
  return fitError(afterSuccess(problem, id, options), params, options);
}

/** The SDK sends results through `JSON.stringify`, which throws on a bigint. */
function portable(data: JsonObject): Record<string, unknown> {
  return JSON.parse(
    JSON.stringify(data, (_key, value: JsonValue) =>
      typeof value === "bigint" ? String(value) : value,
    ),
  );
}

function shorten(value: JsonValue, size: number): JsonValue {
  if (typeof value === "string") {
    const kept = cutToCharacters(value, LEAST_CHARACTERS * (size + 1));
    return value.length > kept.length + TRUNCATION_MARKER.length ? kept + TRUNCATION_MARKER : value;
  }
  if (Array.isArray(value)) return value.slice(0, size).map((item) => shorten(item, size));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value)
      .slice(0, LEAST_KEYS + size)
      .map(([key, item]) => [key, shorten(item, size)]),
  );
}
