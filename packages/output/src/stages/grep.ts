import {
  isContainer,
  isJsonObject,
  type JsonObject,
  type JsonValue,
  objectOf,
  stringifyJson,
} from "@mcp-sluice/internal/json";
import { type Pattern, shortenToBytes } from "@mcp-sluice/internal/text";
import { patternCompiler } from "../contract/library.js";
import { charge, type Meter } from "../contract/meter.js";
import { textResult, valueResult } from "../result/create.js";
import {
  childrenOf,
  LONG_STRING,
  MAX_MAIN_STRINGS,
  mainStrings,
  type Part,
  stringsIn,
  wholePart,
} from "../result/parts.js";
import { mainRows, withRows } from "../result/rows.js";
import { computesLater, type Draft, FINDINGS_TOKENS, isReadByModel, searchedIn } from "./draft.js";
import { noteOnGroup, tallyOfGroup } from "./grep-tally.js";
import { listMatches, matchesInText, type Regex } from "./grep-text.js";
import { AS_MARKDOWN } from "./read-as.js";
import type { Request } from "./request.js";
import { type Locate, locatorFor } from "./to-store.js";

const BYTES_A_TOKEN = 4;
const SHOWN_OF_LONG_STRING = 60;

interface Search {
  regex: Regex;
  context: number;
  locate: Locate;
  /** Set if jq or statistics come next, which must see rows as they are. */
  keepsRowsWhole: boolean;
}

/**
 * The stage for `grep`. It keeps the rows that match. The matches in a text are numbered lines for a
 * reader, and rows of `{ line, offset, text }` for a filter or a named format.
 */
export function grep(given: Draft, request: Request): Draft {
  const { params, meter, notes } = request;
  if (!params.grep) return given;
  const pattern = patternCompiler()(params.grep, "grep");
  const regex = metered(pattern, meter);
  const { result, unread } = given;
  // A pattern that the words of a page do not have may be meant for its markup.
  if (
    !unread ||
    hasMatch(result.asText().text, regex) ||
    !hasMatch(unread.result.serialized(), regex)
  ) {
    return searchIn(given, pattern, request);
  }
  notes.delete(AS_MARKDOWN);
  const found = searchIn(unread, pattern, request);
  // This is of these matches only, so it comes after the page has been stored with its notes.
  notes.add('Only the HTML matches. To use these line numbers, give read_as "text".');
  return found;
}

function searchIn(draft: Draft, pattern: Pattern, request: Request): Draft {
  const { params, meter, notes } = request;
  const regex = metered(pattern, meter);
  const value = searchedIn(draft, request);
  if (params.stats_only && !params.jq_filter && pattern.groupCount() > 0) {
    return tallyOfGroup(value, regex);
  }
  const search = {
    regex,
    context: params.context ?? 0,
    locate: locatorFor(draft, request),
    keepsRowsWhole: computesLater(params),
  };
  const isForReader = isReadByModel(request);
  const listed = isForReader ? asLines(draft, value, search) : undefined;
  // A caller who captures a value in more lines than a page holds most often wants them counted.
  if (listed && pattern.groupCount() > 0 && listed.length > FINDINGS_TOKENS * BYTES_A_TOKEN) {
    notes.add(noteOnGroup(value, regex));
  }
  return listed === undefined
    ? {
        result: valueResult(matchesIn(value, search)),
        pageTokens: isForReader ? FINDINGS_TOKENS : undefined,
      }
    : { result: textResult(listed), asText: "always", pageTokens: FINDINGS_TOKENS };
}

function hasMatch(text: string, regex: Regex): boolean {
  return text.split("\n").some((line) => regex.test(line));
}

/** Undefined if anything matches but a text, or the few long strings that are most of a value. */
function asLines(
  { result, stored }: Draft,
  value: JsonValue,
  { regex, context, locate }: Search,
): string | undefined {
  const isText = typeof value === "string";
  const parts = isText ? [{ ...wholePart(value), value }] : mainStrings(value, MAX_MAIN_STRINGS);
  if (parts.length === 0) return undefined;
  const long = new Set(parts.map((part) => part.value));
  if (!isText && regex.test(stringifyJson(replacing(value, long, () => "")))) return undefined;

  const lists = parts.flatMap((part) => {
    const { count, lines } = listMatches(result.stringAt(part), regex, context);
    if (count === 0) return [];
    // The id that was asked for serves, unless the lines are those of one string among several.
    const { id } = parts.length > 1 || !stored ? locate(part) : {};
    const where = `${part.path && ` in ${part.path}`}${id ? ` (id ${id})` : ""}`;
    return [`${count} ${count === 1 ? "match" : "matches"}${where}:`, ...lines].join("\n");
  });
  return lists.join("\n") || "No line matches.";
}

function metered(pattern: Pattern, meter: Meter): Regex {
  const size = pattern.programSize();
  return {
    matcher: (text) => pattern.matcher(text),
    test(text) {
      charge(meter, (text.length + 1) * size);
      return pattern.test(text);
    },
  };
}

function matchesIn(value: JsonValue, search: Search): JsonValue[] {
  const { regex } = search;
  if (typeof value === "string") return matchesInString({ ...wholePart(value), value }, search);
  const matches = (item: JsonValue): boolean =>
    regex.test(stringifyJson(item)) || someString(item, regex);
  const found = mainRows(value);
  const isInRowsAlone =
    found && (found.path.length === 0 || !matches(withRows(value, found.path, [])));

  const results: JsonValue[] = [];
  for (const { part, keys } of partsOf(wholePart(value), [])) {
    const { path, value: item } = part;
    if (isInRowsAlone) {
      if (part.holder === found.rows && matches(item)) results.push(shownRow(part, search));
      continue;
    }
    const lines = typeof item === "string" ? matchesInString({ ...part, value: item }, search) : [];
    for (const line of lines) results.push(line);
    const keyMatches = keys.length > 0 && regex.test(keys.join("."));
    if (lines.length === 0 && (keyMatches || matches(item))) {
      results.push({ path: path || ".", value: shownRow(part, search) });
    }
  }
  return results;
}

/** Every row of every array, and every other field that is no object, with the keys that lead to it. */
function* partsOf(part: Part, keys: string[]): Generator<{ part: Part; keys: string[] }> {
  if (Array.isArray(part.value)) {
    for (const row of childrenOf(part)) yield { part: row, keys: [] };
  } else if (isJsonObject(part.value)) {
    const names = Object.keys(part.value);
    for (const child of childrenOf(part)) {
      yield* partsOf(child, [...keys, names[child.steps.at(-1) ?? 0] ?? ""]);
    }
  } else {
    yield { part, keys };
  }
}

/** The start of a long string would not show the match, so its matching lines take its place. */
function shownRow(row: Part, search: Search): JsonValue {
  if (search.keepsRowsWhole) return row.value;
  const grep_matches: JsonObject[] = [];
  const searched = new Set<string>();
  for (const part of stringsIn(row, LONG_STRING)) {
    for (const match of matchesInString(part, search)) {
      grep_matches.push(match);
      searched.add(part.value);
    }
  }
  if (grep_matches.length === 0) return row.value;
  const rest = replacing(row.value, searched, (text) => shortenToBytes(text, SHOWN_OF_LONG_STRING));
  return isJsonObject(rest) && !("grep_matches" in rest)
    ? { ...rest, grep_matches }
    : { row: rest, grep_matches };
}

function replacing(
  value: JsonValue,
  strings: Set<string>,
  replace: (text: string) => string,
): JsonValue {
  if (typeof value === "string") return strings.has(value) ? replace(value) : value;
  if (Array.isArray(value)) return value.map((item) => replacing(item, strings, replace));
  if (!isJsonObject(value)) return value;
  return objectOf(
    Object.entries(value).map(([key, item]) => [key, replacing(item, strings, replace)]),
  );
}

function matchesInString(part: Part<string>, search: Search): JsonObject[] {
  const matches = matchesInText(part.value, search.regex, search.context);
  if (matches.length === 0) return matches;
  const place = search.locate(part);
  return matches.map((match) => ({ ...place, ...match }));
}

function someString(value: JsonValue, regex: Regex): boolean {
  if (typeof value === "string") return regex.test(value);
  if (!isContainer(value)) return false;
  return Object.values(value).some((item) => someString(item, regex));
}
