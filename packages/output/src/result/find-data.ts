// Finds the data that a result holds: bare, or inside prose, a fence, tags or a JSON string.
import { ToolError } from "@mcp-sluice/internal/errors";
import type { JsonValue } from "@mcp-sluice/internal/json";
import { READER_NAMES, type ReaderName } from "../contract/params.js";
import { mainString } from "./parts.js";
import { READERS } from "./readers/index.js";
import { readJsonText } from "./readers/json.js";
import type { Reading } from "./readers/reader.js";
import type { DataSearch, FoundData, Result } from "./result.js";
import { mainRows, pathText } from "./rows.js";
import { findFenced, findTagged, noteOnOutside } from "./wrapper.js";

// Data with more prose round it than this, and than a quarter of the text, is a part of a document.
const MAX_PROSE_ROUND_SMALL_DATA = 300;

/** Call this through `Result.dataInside`, which remembers the answer. */
export function findData(result: Result, named: ReaderName | undefined): DataSearch {
  const { text } = result;
  if (text === undefined) return findInValue(result, result.value(), named);
  const isForJson = named === "json" || named === "jsonl";
  const reading = isForJson || !/^\s*["[{]/.test(text) ? {} : result.json();
  const { value } = reading;
  if (value === undefined || reading.isSequence) return findInText(result, text, named);

  const inside = findInValue(result, value, named);
  if (inside.found || named) {
    return inside.found || inside.problem ? inside : findInText(result, text, named);
  }
  if (typeof value === "string") return inside;
  return { found: foundBy("json", { ...reading, value }, []) };
}

/** The data in the string that is most of a value. */
export function findInValue(
  result: Result,
  value: JsonValue,
  named: ReaderName | undefined,
): DataSearch {
  const part = mainString(value);
  if (!part) return {};
  const { found, problem } = result.stringAt(part).dataInside(named);
  return {
    problem,
    found: found && { ...found, path: part.path + (found.path ?? "") || undefined },
  };
}

function findInText(result: Result, marked: string, named: ReaderName | undefined): DataSearch {
  const text = marked.replace(/^\uFEFF/, "");
  const readJson = (part: string): Reading => (part === text ? result.json() : readJsonText(part));
  const tagged = findTagged(text);
  const fenced = findFenced(tagged?.inside ?? text);
  const whole = { inside: text, outside: [] };
  const parts = [
    fenced && { inside: fenced.inside, outside: [...(tagged?.outside ?? []), ...fenced.outside] },
    tagged,
  ].filter((place) => place !== undefined);
  const isMainPart = (outside: string[]): boolean => {
    const prose = outside.join("").trim().length - (tagged?.outside.join("").trim().length ?? 0);
    return prose <= Math.max(text.length / 4, MAX_PROSE_ROUND_SMALL_DATA);
  };

  // The whole text comes first, since a cell or a value may hold a fence, tags or JSON.
  const names = named ? [named] : READER_NAMES;
  const ofWhole = new Map<ReaderName, Reading>();
  for (const name of named && parts.length === 0 ? [] : names) {
    const reading = READERS[name].read(text, false, readJson);
    const { value, outside = [] } = reading;
    if (value !== undefined && outside.join("").trim() === "") {
      return { found: foundBy(name, { ...reading, value }, []) };
    }
    if (!named) ofWhole.set(name, reading);
  }

  // A caller who names a reader gets data that is a small part of the text, if there is no other.
  let minor: FoundData | undefined;
  let firstProblem: ToolError | undefined;
  for (const place of [...parts, whole].filter(({ outside }) => named || isMainPart(outside))) {
    for (const name of names) {
      const known = place === whole ? ofWhole.get(name) : undefined;
      const reading = known ?? READERS[name].read(place.inside, name === named, readJson);
      const { value, problem, outside = [] } = reading;
      const around = [...place.outside, ...outside];
      if (isMainPart(around)) firstProblem ??= problem;
      if (value === undefined) continue;
      const found = foundBy(name, { ...reading, value }, around);
      if (isMainPart(around)) return { found };
      minor ??= found;
    }
    // What stands in a fence or in tags is meant to be the data, even if it is damaged.
    if (firstProblem) break;
  }
  return { found: named ? minor : undefined, problem: firstProblem };
}

/** Such as "900 rows of CSV". */
export function describeData({ reading, label }: FoundData): string {
  const found = mainRows(reading.value);
  if (!found || (found.path.length > 0 && found.rows.length === 1)) return label;
  const { rows, path } = found;
  const where = path.length > 0 ? ` (in ${pathText(path)})` : "";
  return `${rows.length} ${rows.length === 1 ? "row" : "rows"} of ${label}${where}`;
}

function foundBy(reader: ReaderName, reading: FoundData["reading"], outside: string[]): FoundData {
  const notes = [reading.note, noteOnOutside(outside)].filter((each) => each !== undefined);
  return { reading, reader, label: READERS[reader].label, notes };
}
