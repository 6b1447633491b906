import { isDeepStrictEqual } from "node:util";
import {
  type Fields,
  fieldsOf,
  isJsonObject,
  type JsonValue,
  parseJson,
} from "@mcp-sluice/internal/json";
import { anyGiven, type OutputParams } from "../core/params.js";
import { readJsonText } from "../read/readers/json.js";
import { atMost, MAX_BLOCKS_APART, textBlock, textOf } from "./blocks.js";

interface Parts {
  /** What filters and pages work on. */
  data: string;
  /** The blocks that it was made of. */
  dataBlocks: Fields[];
  /** The parts of the result that say something else. */
  others: Fields[];
}

/** Finds the data in a result that has several text blocks, or both text and structured content. */
export function chooseData(
  blocks: Fields[],
  structured: string | undefined,
  params: OutputParams,
): Parts {
  const wantsData = anyGiven(params, "derivesAnswer");
  const fromText = chooseText(blocks, wantsData);
  if (structured === undefined || repeats(structured, fromText.data)) return fromText;

  const needsJson = wantsData && dataIn(fromText.data) === undefined;
  const isMetadata = structured.length < fromText.data.length && !needsJson;
  if (isMetadata) return { ...fromText, others: [...fromText.others, textBlock(structured)] };
  const others = atMost(MAX_BLOCKS_APART, blocks);
  return { data: jsonInside(structured) ?? structured, dataBlocks: [], others };
}

/** One block of JSON beside a line of prose, such as "Found 500 rows", is still data. */
function chooseText(blocks: Fields[], wantsData: boolean): Parts {
  const all = partsOf(blocks, []);
  if (blocks.length <= 1 || dataIn(all.data) !== undefined) return all;

  const json = new Set(blocks.filter((block) => dataIn(textOf(block)) !== undefined));
  const parts = partsOf(
    [...json],
    blocks.filter((block) => !json.has(block)),
  );
  const isMostlyText = !wantsData && parts.data.length < all.data.length / 2;
  return json.size === 0 || isMostlyText ? all : parts;
}

function partsOf(dataBlocks: Fields[], others: Fields[]): Parts {
  const data = dataBlocks.map(textOf).join("\n");
  return { data, dataBlocks, others: atMost(MAX_BLOCKS_APART, others) };
}

/** The objects or arrays of JSON that make up a text. */
function dataIn(text: string): JsonValue | undefined {
  return /^\s*[[{]/.test(text) ? readJsonText(text).value : undefined;
}

/** Some servers send `{ "content": "<JSON in a string>" }`, and that JSON is the data. */
function jsonInside(structured: string): string | undefined {
  const [only, ...others] = Object.values(fieldsOf(JSON.parse(structured)));
  const isJson = typeof only === "string" && others.length === 0 && dataIn(only) !== undefined;
  return isJson ? only : undefined;
}

/** Whether the structured content is the text over again, bare or under one key. */
function repeats(structured: string, text: string): boolean {
  if (structured === text) return true;
  const value = parseJson(structured);
  const wrapped = isJsonObject(value) ? Object.values(value) : [];
  const forms = wrapped.length === 1 ? [value, ...wrapped] : [value];
  if (forms.includes(text)) return true;
  const parsed = dataIn(text);
  return forms.some((form) => isDeepStrictEqual(form, parsed));
}
