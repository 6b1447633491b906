// Finds the data that a result holds: bare, or inside prose, a fence, tags or a JSON string.
import type { ToolError } from "@mcp-sluice/internal/errors";
import type { JsonValue } from "@mcp-sluice/internal/json";
import type { Value } from "../core/content.js";
import { READER_NAMES, type ReaderName } from "../core/params.js";
import { mainString } from "../core/parts.js";
import { paceIfLarge, remembering } from "../core/recent.js";
import { mainRows, pathText } from "../core/rows.js";
import { READERS } from "./readers/index.js";
import { readJsonValue } from "./readers/json.js";
import { findFenced, findTagged, noteOnOutside } from "./wrapper.js";

// Data with more prose round it than this, and than a quarter of the text, is a part of a document.
const MAX_PROSE_ROUND_SMALL_DATA = 300;

export interface FoundData {
  content: Value;
  label: string;
  /** The path of the string that holds it, if it is inside a value. */
  path?: string;
  notes: string[];
}

interface Search {
  found?: FoundData;
  /** Why the text, which looks like data, cannot be read. */
  problem?: ToolError;
}

/** `remarks` are a server's short blocks. Any that were joined to the text are no part of its data. */
export async function findData(
  given: string,
  named: ReaderName | undefined,
  remarks: Iterable<string> = [],
): Promise<Search> {
  const text = withoutRemarks(given.replace(/^\uFEFF/, ""), [...remarks]);
  const isForJson = named === "json" || named === "jsonl";
  const value = isForJson || !/^\s*["[{]/.test(text) ? undefined : await parseIfShallow(text);
  if (value === undefined) return findInText(text, named);

  const inside = await findInValue(value, named);
  if (inside.found || named) {
    return inside.found || inside.problem ? inside : findInText(text, named);
  }
  const content: Value = { kind: "value", value, json: () => text };
  return typeof value === "string" ? inside : { found: { content, label: "JSON", notes: [] } };
}

/** The data in the string that is most of a value. */
export async function findInValue(
  value: JsonValue,
  named: ReaderName | undefined,
): Promise<Search> {
  const part = mainString(value);
  if (!part) return {};
  const { found, problem } = await findData(part.value, named);
  return {
    problem,
    found: found && { ...found, path: part.path + (found.path ?? "") || undefined },
  };
}

const findInText = /* @__PURE__ */ remembering(searchText);

async function searchText(text: string, named: ReaderName | undefined): Promise<Search> {
  const tagged = findTagged(text);
  const fenced = findFenced(tagged?.inside ?? text);
  const places = [
    fenced && { inside: fenced.inside, outside: [...(tagged?.outside ?? []), ...fenced.outside] },
    tagged,
    { inside: text, outside: [] },
  ].filter((place) => place !== undefined);
  const isMainPart = (outside: string[]): boolean => {
    const prose = outside.join("").trim().length - (tagged?.outside.join("").trim().length ?? 0);
    return prose <= Math.max(text.length / 4, MAX_PROSE_ROUND_SMALL_DATA);
  };

  // A caller who names a reader gets data that is a small part of the text, if there is no other.
  let minor: FoundData | undefined;
  let firstProblem: ToolError | undefined;
  for (const place of places.filter(({ outside }) => named || isMainPart(outside))) {
    for (const name of named ? [named] : READER_NAMES) {
      await paceIfLarge(text);
      const { label, read } = READERS[name];
      const { value, json, problem, note, outside = [] } = await read(place.inside, name === named);
      const around = [...place.outside, ...outside];
      if (isMainPart(around)) firstProblem ??= problem;
      if (value === undefined) continue;
      const notes = [note, noteOnOutside(around)].filter((each) => each !== undefined);
      const found: FoundData = { content: { kind: "value", value, json }, label, notes };
      if (isMainPart(around)) return { found };
      minor ??= found;
    }
    // What stands in a fence or in tags is meant to be the data, even if it is damaged.
    if (firstProblem) break;
  }
  return { found: named ? minor : undefined, problem: firstProblem };
}

/** Such as "900 rows of CSV". */
export function describeData({ content, label }: FoundData): string {
  const found = mainRows(content.value);
  if (!found || (found.path.length > 0 && found.rows.length === 1)) return label;
  const { rows, path } = found;
  const where = path.length > 0 ? ` (in ${pathText(path)})` : "";
  return `${rows.length} ${rows.length === 1 ? "row" : "rows"} of ${label}${where}`;
}

function withoutRemarks(given: string, remarks: string[]): string {
  let text = given;
  for (const remark of remarks) {
    if (text.startsWith(`${remark}\n`)) text = text.slice(remark.length);
  }
  for (const remark of remarks.toReversed()) {
    if (text.endsWith(`\n${remark}`)) text = text.slice(0, -remark.length - 1);
  }
  return text;
}

/** JSON past the depth limit is left to its reader, which reports that as a problem. */
function parseIfShallow(text: string): Promise<JsonValue | undefined> {
  return readJsonValue(text).catch(() => undefined);
}
