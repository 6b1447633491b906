import { isDeepStrictEqual } from "node:util";
import {
  type Fields,
  fieldsOf,
  isJsonObject,
  type JsonValue,
  parseJson,
  stringifyJson,
  tryParse,
} from "@mcp-sluice/internal/json";
import { anyGiven, type OutputParams } from "../core/params.js";
import { LONG_STRING } from "../core/parts.js";
import { holdsOnlyContainers, readJsonText, readJsonValue } from "../read/readers/json.js";
import { atMost, MAX_BLOCKS_APART, textBlock, textOf } from "./blocks.js";

interface Parts {
  /** What filters and pages work on. */
  data: string;
  /** The blocks that it was made of. */
  dataBlocks: Fields[];
  /** The parts of the result that say something else. */
  others: Fields[];
  /** The same result in another form, for a filter that fails on `data`. */
  twin?: string;
}

/** Finds the data in a result that has several text blocks, or both text and structured content. */
export async function chooseData(
  blocks: Fields[],
  structured: string | undefined,
  params: OutputParams,
): Promise<Parts> {
  const parts = await chooseChannel(blocks, structured, params);
  const list = structured === undefined ? undefined : listOfBlocks(blocks, structured);
  if (list === undefined) return parts;
  // Several blocks of JSON are that list already, spelt as the server wrote it.
  if (blocks.length > 1 && parts.others.length === 0) return parts;
  return { data: list, dataBlocks: blocks, others: [], twin: parts.data };
}

/** Python's SDK sends a list as one block for each item, and again under `result`. */
function listOfBlocks(blocks: Fields[], structured: string): string | undefined {
  if (!structured.startsWith('{"result":[')) return undefined;
  const { result, ...others } = fieldsOf(parseJson(structured));
  if (!Array.isArray(result) || result.length !== blocks.length || Object.keys(others).length > 0) {
    return undefined;
  }
  const isItem = (block: Fields, index: number): boolean =>
    textOf(block) === result[index] ||
    isDeepStrictEqual(tryParse(textOf(block), parseJson), result[index]);
  return blocks.every(isItem) ? stringifyJson(result) : undefined;
}

async function chooseChannel(
  blocks: Fields[],
  structured: string | undefined,
  params: OutputParams,
): Promise<Parts> {
  // A caller who gives read_as has seen the text, and means that.
  const wantsJson = anyGiven(params, "derivesAnswer") && !params.read_as;
  const fromText = await chooseText(blocks, wantsJson);
  if (structured === undefined || (await repeats(structured, fromText.data))) return fromText;

  const isJson = (await dataIn(fromText.data)) !== undefined;
  const fromStructured = (await jsonInside(structured)) ?? structured;
  if (structured.length < fromText.data.length && (isJson || !wantsJson)) {
    const others = [...fromText.others, textBlock(structured)];
    return { ...fromText, others, twin: isJson ? undefined : fromStructured };
  }
  return {
    data: fromStructured,
    dataBlocks: [],
    others: atMost(MAX_BLOCKS_APART, blocks),
    twin: blocks.length > 0 ? fromText.data : undefined,
  };
}

/** One block of JSON beside a line of prose, such as "Found 500 rows", is still data. */
async function chooseText(blocks: Fields[], wantsJson: boolean): Promise<Parts> {
  const all = partsOf(blocks, []);
  if (blocks.length <= 1 || (await dataIn(all.data)) !== undefined) return all;

  const json = new Set<Fields>();
  for (const block of blocks) if ((await dataIn(textOf(block))) !== undefined) json.add(block);
  const parts = partsOf(
    [...json],
    blocks.filter((block) => !json.has(block)),
  );
  const isMostlyText = !wantsJson && parts.data.length < all.data.length / 2;
  if (json.size > 0 && !isMostlyText) return parts;

  // A short block, such as a cursor, stays in the text, but a page or a search would not show it.
  const short = blocks.filter((block) => textOf(block).length < LONG_STRING);
  const areFew = short.length < blocks.length && short.length <= MAX_BLOCKS_APART;
  return areFew ? { ...all, others: short.map((block) => textBlock(textOf(block))) } : all;
}

function partsOf(dataBlocks: Fields[], others: Fields[]): Parts {
  const data = dataBlocks.map(textOf).join("\n");
  return { data, dataBlocks, others: atMost(MAX_BLOCKS_APART, others) };
}

/** The objects or arrays of JSON that make up a text. */
async function dataIn(text: string): Promise<JsonValue | undefined> {
  const reading = /^\s*[[{]/.test(text) ? await readJsonText(text) : {};
  return holdsOnlyContainers(reading) ? reading.value : undefined;
}

/** Some servers send `{ "content": "<JSON in a string>" }`, and that JSON is the data. */
async function jsonInside(structured: string): Promise<string | undefined> {
  const [only, ...others] = Object.values(fieldsOf(await readJsonValue(structured)));
  const isJson =
    typeof only === "string" && others.length === 0 && (await dataIn(only)) !== undefined;
  return isJson ? only : undefined;
}

/** Whether the structured content is the text over again, bare or under one key. */
async function repeats(structured: string, text: string): Promise<boolean> {
  if (structured === text) return true;
  const value = await readJsonValue(structured);
  const wrapped = isJsonObject(value) ? Object.values(value) : [];
  const forms = wrapped.length === 1 ? [value, ...wrapped] : [value];
  if (forms.includes(text)) return true;
  const parsed = await dataIn(text);
  return forms.some((form) => isDeepStrictEqual(form, parsed));
}
