import type { Schema, TagDefinition } from "js-yaml";
import { ToolError } from "@mcp-sluice/internal/errors";
import {
  isRecord,
  isSpelt,
  type JsonObject,
  type JsonValue,
  numberFrom,
  objectOf,
  toJsonValue,
} from "@mcp-sluice/internal/json";
import { onFirstUse } from "../../contract/library.js";
import { MAX_RESULT_BYTES, MIB } from "../../contract/limits.js";
import { type Line, linesOf, withLineFeeds } from "../lines.js";
import { LOG_LEVEL } from "./header.js";
import { type Reading, unreadable } from "./reader.js";

const MAX_TITLE_LINES = 10;
const SAMPLE_LINES = 200;
const MAX_JUDGED_LENGTH = 10_000;
const MAX_GROWTH_BY_ALIASES = 20;

const PLAIN_KEY =
  /^\s*(?:- +)*\{?(?:[\p{L}\p{N}_$@./<-]+(?: [\p{Ll}\p{N}_-]+)?|"[^"]*"|'[^']*'):(?: |$)/u;
const SENTENCE = /^(?:Note|Warning|Tip|Hint|Important): .*[.!?]$|^(?:error|warning): /;
const ANY_KEY = /^[^:]*(?::\S[^:]*)*:(?: |$)/;
const TOP_LEVEL =
  /^(?:[-#%\s[{?]|\.\.\.|(?:[\p{L}\p{N}_$@./-]+|\p{Ll}+ \p{Ll}+|"[^"]*"|'[^']*'):(?: |$)|[^:]+: \S|$)/u;

const library = /* @__PURE__ */ onFirstUse(() => import("js-yaml"));

/** One document is its value, and several are rows. */
export function readYaml(given: string, isNamed: boolean): Reading {
  const text = withLineFeeds(given);
  const start = startOf(text);
  if (start === undefined || !(isNamed || looksLikeYaml(text.slice(start.index)))) return {};
  const end = endOf(text, start.index);
  const yaml = library();
  let documents: unknown[];
  try {
    documents = yaml.loadAll(text.slice(start.index, end), { schema: schemaOf(yaml) });
  } catch (error) {
    if (!(error instanceof yaml.YAMLException)) throw error;
    return unreadable("YAML", start.number + (error.mark?.line ?? 0), error.reason);
  }
  const filled = documents.filter((document) => document !== null);
  if (
    filled.length === 0 ||
    filled.some((document) => typeof document !== "object" || isSpelt(document))
  ) {
    return {};
  }
  const value = filled.length === 1 ? filled[0] : filled;
  const limit = Math.min(MAX_RESULT_BYTES, Math.max(MIB, text.length * MAX_GROWTH_BY_ALIASES));
  if (expandedSize(value, new Map()) > limit) {
    const message = `The YAML's aliases would make it over ${MAX_GROWTH_BY_ALIASES} times as large, which is the limit.`;
    return {
      problem: new ToolError("LIMIT_EXCEEDED", message, { suggestion: "Read it as text." }),
    };
  }
  return {
    value: toJsonValue(value),
    outside: [text.slice(0, start.index), text.slice(end)],
  };
}

/** YAML 1.2 with merge keys and any tags, in which numbers keep their digits and keys their order. */
function schemaOf(yaml: typeof import("js-yaml")): Schema {
  const { intCoreTag, seqTag, strTag } = yaml;
  const resolve = (source: string, isExplicit: boolean, tag: string): unknown => {
    // These are codes, phone numbers and the short hashes of commits.
    if (/^[-+]?0\d+$|^\+\d{7}\d*$|^\d{3}\d*e\d\d+$/.test(source)) return source;
    // JSON has no infinity, and null would drop it.
    if (/^[-+]?\.inf$/i.test(source)) return (source.startsWith("-") ? -1 : 1) * Number.MAX_VALUE;
    const isDecimal = /^[-+]?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[-+]?\d+)?$/i.test(source);
    return isDecimal
      ? numberFrom(source.replace(/^\+/, ""))
      : intCoreTag.resolve(source, isExplicit, tag);
  };
  const implicitFirstChars = [...(intCoreTag.implicitFirstChars ?? []), "."];
  // A tag of some application, such as `!Ref name`, becomes `{"!Ref": "name"}`.
  const anyTag = { matchByTagPrefix: true, identify: () => false };
  const mapping = (name: string, isOwn: boolean): TagDefinition =>
    yaml.defineMappingTag<Pairs, JsonObject>(name, {
      ...anyTag,
      matchByTagPrefix: isOwn,
      create: (tag) => ({ tag, pairs: new Map() }),
      addPair({ pairs }, key, value) {
        if (typeof key === "object" && key !== null && !isSpelt(key)) {
          return "a key is not plain text";
        }
        // Every tag of this schema gives JSON.
        pairs.set(String(key), value as JsonValue);
        return "";
      },
      has: ({ pairs }, key) => pairs.has(String(key)),
      keys: Object.keys,
      get: (object, key) => object[String(key)],
      finalize: ({ tag, pairs }) =>
        isOwn ? { [tag]: objectOf([...pairs]) } : objectOf([...pairs]),
    });
  return yaml.CORE_SCHEMA.withTags(
    yaml.mergeTag,
    { ...intCoreTag, resolve, implicitFirstChars },
    mapping(yaml.mapTag.tagName, false),
    ["binary", "timestamp"].map((name) => ({ ...strTag, tagName: `tag:yaml.org,2002:${name}` })),
    mapping("!", true),
    yaml.defineScalarTag("!", { ...anyTag, resolve: (source, _, tag) => ({ [tag]: source }) }),
    yaml.defineSequenceTag("!", {
      ...anyTag,
      create: (tag) => ({ tag, items: seqTag.create(tag) }),
      addItem: ({ items }, item) => void items.push(item),
      finalize: ({ tag, items }) => ({ [tag]: items }),
    }),
  );
}

interface Pairs {
  tag: string;
  pairs: Map<string, JsonValue>;
}

/** An alias shares its value, so each value is measured once however often it is used. */
function expandedSize(value: unknown, known: Map<unknown, number>): number {
  if (typeof value === "string") return value.length + 1;
  if (typeof value !== "object" || value === null) return 1;
  let size = known.get(value);
  if (size !== undefined) return size;
  // A value that contains itself meets this entry, and has no end.
  known.set(value, Infinity);
  size = isRecord(value) ? Object.keys(value).join("").length + 1 : 1;
  for (const item of Object.values(value)) size += expandedSize(item, known);
  known.set(value, size);
  return size;
}

/** The first line that is YAML, after any lines of prose such as "Here are the pods:". */
function startOf(text: string): Line | undefined {
  let previous: Line | undefined;
  let skipped = 0;
  for (const line of linesOf(text)) {
    if (line.text.trim() === "") continue;
    if (previous && /^\s/.test(line.text) && previous.text.endsWith(":")) return previous;
    if (TOP_LEVEL.test(line.text.slice(0, MAX_JUDGED_LENGTH))) return line;
    if (++skipped > MAX_TITLE_LINES) break;
    previous = line;
  }
  return undefined;
}

/** Where the last paragraphs begin, if they are prose. */
function endOf(text: string, start: number): number {
  let end = text.length;
  const from = Math.max(start, text.length - 2000);
  const paragraphs = [...text.slice(from).matchAll(/\n\r?\n(?=\S)/g)].map(
    ({ index }) => from + index + 1,
  );
  for (const at of paragraphs.toReversed()) {
    const [first = ""] = text.slice(at, end).trim().split("\n", 1);
    if (TOP_LEVEL.test(first) || first.trimEnd().endsWith(":")) break;
    end = at;
  }
  return end;
}

/** Nearly any text is valid YAML, so this asks for what data has: many keys that are plain names. */
function looksLikeYaml(text: string): boolean {
  // Broken JSON can be valid YAML, which must not hide the damage.
  if (/^\s*[[{]/.test(text)) return false;
  let [lines, plainKeys, otherKeys, items] = [0, 0, 0, 0];
  let blockIndent = Infinity;
  for (const { text: whole } of linesOf(text)) {
    const line = whole.slice(0, MAX_JUDGED_LENGTH);
    const indent = line.search(/\S/);
    // The lines of a block string and comments can say anything.
    if (indent === -1 || indent > blockIndent || /^\s*#|^---/.test(line)) continue;
    blockIndent = /(?::|-) [|>][-+\d]*$/.test(line) ? indent : Infinity;
    if (LOG_LEVEL.test(line) || SENTENCE.test(line)) otherKeys++;
    else if (PLAIN_KEY.test(line)) plainKeys++;
    else if (ANY_KEY.test(line.slice(0, 200))) otherKeys++;
    else if (/^\s*- /.test(line) && plainKeys > 0) items++;
    if (++lines === SAMPLE_LINES) break;
  }
  return plainKeys >= 2 && otherKeys <= plainKeys / 4 && plainKeys + items >= lines * (3 / 4);
}
