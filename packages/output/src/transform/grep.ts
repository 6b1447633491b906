import {
  isJsonObject,
  type JsonObject,
  type JsonValue,
  stringifyJson,
} from "@mcp-sluice/internal/json";
import { pace } from "@mcp-sluice/internal/process";
import { characterBoundary, compilePattern, type Pattern } from "@mcp-sluice/internal/text";
import type { Draft, Request } from "../core/content.js";
import { mainRows, pathText, withRows } from "../core/rows.js";
import { loadAllFields } from "../read/deferred.js";
import { sourceOf } from "../read/read.js";

// A line longer than this, such as minified JSON, is shown as excerpts around its matches.
const MAX_WHOLE_LINE = 400;
const EXCERPT_CONTEXT = 100;

/** The stage for `grep`. */
export async function grep(draft: Draft, request: Request): Promise<Draft> {
  const { params, options } = request;
  if (!params.grep) return draft;
  const regex = await compilePattern(params.grep, "grep");
  const { value } = await loadAllFields(await draft.data.read("page"), options);
  const matches = await matchesIn(value, regex, options.signal);
  return { data: sourceOf({ kind: "value", value: matches }, request) };
}

/**
 * The rows that match; for text, `{ line, offset, text }` for each matching line. Matches that lie
 * outside an object's main rows each come with their `path`.
 */
async function matchesIn(
  value: JsonValue,
  regex: Pattern,
  signal?: AbortSignal,
): Promise<JsonValue[]> {
  if (typeof value === "string") return grepText(value, regex, signal);
  const matches = (item: JsonValue): boolean =>
    regex.test(stringifyJson(item)) || someString(item, regex);
  const found = mainRows(value);
  const results: JsonValue[] = [];
  if (found && (found.path.length === 0 || !matches(withRows(value, found.path, [])))) {
    for (const row of found.rows) {
      if (matches(row)) results.push(row);
      await pace(signal);
    }
    return results;
  }

  for (const { path, key, item } of partsOf(value, [])) {
    const lines = typeof item === "string" ? await grepText(item, regex, signal) : [];
    for (const line of lines) results.push({ path, ...line });
    const keyMatches = key !== "" && regex.test(key);
    if (lines.length === 0 && (keyMatches || matches(item))) results.push({ path, value: item });
    await pace(signal);
  }
  return results;
}

interface Part {
  path: string;
  /** The keys on the way to it, which a pattern may match as well. Empty for a row. */
  key: string;
  item: JsonValue;
}

/** Every row of every array in an object, and every other field that is not an object itself. */
function* partsOf(value: JsonValue, keys: string[]): Generator<Part> {
  const path = pathText(keys);
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) yield { path: `${path}[${index}]`, key: "", item };
  } else if (isJsonObject(value)) {
    for (const [key, item] of Object.entries(value)) yield* partsOf(item, [...keys, key]);
  } else {
    yield { path, key: keys.join("."), item: value };
  }
}

async function grepText(text: string, regex: Pattern, signal?: AbortSignal): Promise<JsonObject[]> {
  const matches: JsonObject[] = [];
  let offset = 0;
  for (const [index, line] of text.replace(/\n$/, "").split("\n").entries()) {
    for (const match of excerpts(line.replace(/\r$/, ""), offset, regex)) {
      matches.push({ line: index + 1, ...match });
    }
    offset += Buffer.byteLength(line) + 1;
    await pace(signal);
  }
  return matches;
}

function someString(value: JsonValue, regex: Pattern): boolean {
  if (typeof value === "string") return regex.test(value);
  if (typeof value !== "object" || value === null) return false;
  return Object.values(value).some((item) => someString(item, regex));
}

function* excerpts(line: string, lineOffset: number, regex: Pattern): Generator<JsonObject> {
  if (!regex.test(line)) return;
  if (line.length <= MAX_WHOLE_LINE) {
    yield { offset: lineOffset, text: line };
    return;
  }
  const matcher = regex.matcher(line);
  let offset = lineOffset;
  let start = 0;
  let end = 0;
  while (end < line.length && matcher.find(end)) {
    const nextStart = characterBoundary(line, Math.max(end, matcher.start() - EXCERPT_CONTEXT));
    offset += Buffer.byteLength(line.slice(start, nextStart));
    start = nextStart;
    end = characterBoundary(
      line,
      Math.min(matcher.end() + EXCERPT_CONTEXT, start + MAX_WHOLE_LINE),
    );
    yield { offset, text: line.slice(start, end) };
  }
}
