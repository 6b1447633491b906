import { ToolError } from "@mcp-sluice/internal/errors";
import {
  isContainer,
  isJsonObject,
  type JsonObject,
  type JsonValue,
  objectOf,
  stringifyJson,
} from "@mcp-sluice/internal/json";
import { characterBoundary, type Pattern, shortenToBytes } from "@mcp-sluice/internal/text";
import { patternCompiler } from "../contract/library.js";
import { charge, type Meter } from "../contract/meter.js";
import { anyGiven } from "../contract/params.js";
import { valueResult } from "../result/create.js";
import { type Line, linesOf } from "../result/lines.js";
import { childrenOf, LONG_STRING, type Part, stringsIn, wholePart } from "../result/parts.js";
import { mainRows, withRows } from "../result/rows.js";
import { type Draft, searchedIn } from "./draft.js";
import type { Request } from "./request.js";
import { type Locate, locatorFor } from "./to-store.js";

// A line longer than this, such as minified JSON, is shown as an excerpt round each match.
const MAX_WHOLE_LINE = 400;
const EXCERPT_CONTEXT = 100;
const MAX_MATCHES = 2_000_000;
const SHOWN_OF_LONG_STRING = 60;

type Regex = Pick<Pattern, "test" | "matcher">;

interface Search {
  regex: Regex;
  context: number;
  locate: Locate;
  /** Set if jq or statistics come next, which must see rows as they are. */
  keepsRowsWhole: boolean;
}

/**
 * The stage for `grep`. It keeps the rows that match, or for text gives `{ line, offset, text }`
 * for each match. Matches that lie outside an object's main rows each come with their `path`.
 */
export function grep(draft: Draft, request: Request): Draft {
  const { params, meter } = request;
  if (!params.grep) return draft;
  const search: Search = {
    regex: metered(patternCompiler()(params.grep, "grep"), meter),
    context: params.context ?? 0,
    locate: locatorFor(draft, request),
    keepsRowsWhole: anyGiven(params, "needsAllRows") || Boolean(params.content_summary),
  };
  return { result: valueResult(matchesIn(searchedIn(draft, request), search)) };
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
  const rest = shortened(row.value, searched);
  return isJsonObject(rest) && !("grep_matches" in rest)
    ? { ...rest, grep_matches }
    : { row: rest, grep_matches };
}

function shortened(value: JsonValue, strings: Set<string>): JsonValue {
  if (typeof value === "string") {
    return strings.has(value) ? shortenToBytes(value, SHOWN_OF_LONG_STRING) : value;
  }
  if (Array.isArray(value)) return value.map((item) => shortened(item, strings));
  if (!isJsonObject(value)) return value;
  return objectOf(Object.entries(value).map(([key, item]) => [key, shortened(item, strings)]));
}

function matchesInString(part: Part<string>, search: Search): JsonObject[] {
  const matches = matchesInText(part.value, search);
  if (matches.length === 0) return matches;
  const place = search.locate(part);
  return matches.map((match) => ({ ...place, ...match }));
}

function matchesInText(text: string, { regex, context }: Search): JsonObject[] {
  const matches: JsonObject[] = [];
  // A line is shown once: after the last match if it is near enough, or else before the next.
  let [before, after]: [string[], string[]] = [[], []];
  for (const line of linesOf(text)) {
    if (regex.test(line.text)) {
      const around = context > 0 ? { before: before.join("\n") } : undefined;
      for (const excerpt of excerptsOf(line, regex)) {
        const { offset, text: shown } = excerpt;
        matches.push({
          line: line.number,
          offset,
          ...around,
          text: shown,
          ...(around && { after: "" }),
        });
        if (around) around.before = "";
        if (matches.length > MAX_MATCHES) throw tooManyMatches();
      }
      [before, after] = [[], []];
      continue;
    }
    if (context === 0) continue;
    const last = matches.at(-1);
    const shown = shortenToBytes(line.text, MAX_WHOLE_LINE);
    if (last && after.length < context) last.after = (after = [...after, shown]).join("\n");
    else if (before.push(shown) > context) before.shift();
  }
  return matches;
}

function* excerptsOf(
  { text, offset: lineOffset }: Line,
  regex: Regex,
): Generator<{ offset: number; text: string }> {
  if (text.length <= MAX_WHOLE_LINE) {
    yield { offset: lineOffset, text };
    return;
  }
  const matcher = regex.matcher(text);
  let [start, offset, count] = [0, lineOffset, 0];
  while (matcher.find()) {
    // A pattern such as "x*" matches nothing at every place, which counts once for the line.
    if (count++ > 0 && matcher.end() === matcher.start()) continue;
    const next = characterBoundary(text, Math.max(start, matcher.start() - EXCERPT_CONTEXT));
    offset += Buffer.byteLength(text.slice(start, next));
    start = next;
    const end = Math.min(matcher.end() + EXCERPT_CONTEXT, start + MAX_WHOLE_LINE);
    yield { offset, text: text.slice(start, characterBoundary(text, end)) };
  }
}

function someString(value: JsonValue, regex: Regex): boolean {
  if (typeof value === "string") return regex.test(value);
  if (!isContainer(value)) return false;
  return Object.values(value).some((item) => someString(item, regex));
}

function tooManyMatches(): ToolError {
  return new ToolError("LIMIT_EXCEEDED", "grep has more than the limit of 2,000,000 matches.", {
    suggestion: "Make the pattern narrower.",
  });
}
