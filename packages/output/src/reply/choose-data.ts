// Finds the data in a result that has several text blocks, or both text and structured content.
import { isDeepStrictEqual } from "node:util";
import {
  type Fields,
  fieldsOf,
  isJsonObject,
  type JsonValue,
  parseAsWritten,
  stringifyJson,
  tryParse,
} from "@mcp-sluice/internal/json";
import { anyGiven, type CallParams } from "../contract/params.js";
import { textResult } from "../result/create.js";
import { LONG_STRING } from "../result/parts.js";
import type { Result, TextResult } from "../result/result.js";
import { atMost, MAX_BLOCKS_APART, textBlock, textOf } from "./blocks.js";

export interface Choice {
  /** What filters and pages work on. */
  result: TextResult;
  /** The blocks that it was made of. */
  dataBlocks: Fields[];
  /** The parts of the result that say something else. */
  others: Fields[];
  /** The same result in another form, for a filter that fails on `result`. */
  twin?: Result;
}

/** `structuredJson` is the JSON of `structuredContent`. */
export function chooseData(
  blocks: Fields[],
  structuredJson: string | undefined,
  params: CallParams,
): Choice {
  // A caller who gives read_as has seen the text, and means that.
  const wantsJson =
    anyGiven(params, "derivesAnswer") &&
    !(params.read_as || params.grep || params.query || params.section);
  const fromText = chooseText(blocks, wantsJson);
  if (structuredJson === undefined || structuredJson === fromText.result.text) return fromText;

  const structured = textResult(structuredJson);
  const choice = repeats(structured.value(), fromText.result)
    ? fromText
    : chooseChannel(blocks, fromText, structured, wantsJson);
  const list = listOfBlocks(blocks, structured.value());
  // Several blocks of JSON are that list already, spelt as the server wrote it.
  if (!list || (blocks.length > 1 && choice.others.length === 0)) return choice;
  const result = textResult(stringifyJson(list));
  return { result, dataBlocks: blocks, others: [], twin: choice.result };
}

/** The choice for a result that cannot be parsed: its text if it has any, and the rest beside that. */
export function chooseUnread(blocks: Fields[], structuredJson: string | undefined): Choice {
  const structured = structuredJson === undefined ? [] : [textBlock(structuredJson)];
  return blocks.length > 0 ? choiceOf(blocks, structured) : choiceOf(structured, []);
}

/** Python's SDK sends a list as one block for each item, and again under `result`. */
function listOfBlocks(blocks: Fields[], structured: JsonValue): JsonValue[] | undefined {
  if (!isJsonObject(structured) || Object.keys(structured).length !== 1) return undefined;
  const { result } = structured;
  if (!Array.isArray(result) || result.length !== blocks.length) return undefined;
  const isItem = (block: Fields, index: number): boolean =>
    textOf(block) === result[index] ||
    isDeepStrictEqual(tryParse(textOf(block), parseAsWritten), result[index]);
  return blocks.every(isItem) ? result : undefined;
}

function chooseChannel(
  blocks: Fields[],
  fromText: Choice,
  structured: TextResult,
  wantsJson: boolean,
): Choice {
  const isJson = isData(fromText.result);
  const fromStructured = jsonInside(structured) ?? structured;
  if (structured.text.length < fromText.result.text.length && (isJson || !wantsJson)) {
    const others = [...fromText.others, textBlock(structured.text)];
    return { ...fromText, others, twin: isJson ? undefined : fromStructured };
  }
  return {
    result: fromStructured,
    dataBlocks: [],
    others: atMost(MAX_BLOCKS_APART, blocks),
    twin: blocks.length > 0 ? fromText.result : undefined,
  };
}

/** One block of JSON beside a line of prose, such as "Found 500 rows", is still data. */
function chooseText(blocks: Fields[], wantsJson: boolean): Choice {
  const all = choiceOf(blocks, []);
  if (blocks.length <= 1 || isData(all.result)) return all;

  const json = new Map(
    blocks
      .map((block) => [block, textResult(textOf(block))] as const)
      .filter(([, result]) => isData(result)),
  );
  const others = blocks.filter((block) => !json.has(block));
  const [only] = json.size === 1 ? json.values() : [];
  const choice = choiceOf([...json.keys()], others, only);
  const isMostlyText = !wantsJson && choice.result.text.length < all.result.text.length / 2;
  if (json.size > 0 && !isMostlyText) return choice;

  // A short block, such as a cursor, stays in the text, but a page or a search would not show it.
  const short = blocks.filter((block) => textOf(block).length < LONG_STRING);
  const areFew = short.length < blocks.length && short.length <= MAX_BLOCKS_APART;
  return areFew ? { ...all, others: short.map((block) => textBlock(textOf(block))) } : all;
}

function choiceOf(
  dataBlocks: Fields[],
  others: Fields[],
  result = textResult(dataBlocks.map(textOf).join("\n")),
): Choice {
  return { result, dataBlocks, others: atMost(MAX_BLOCKS_APART, others) };
}

function isData(result: TextResult): boolean {
  return typeof result.value() !== "string";
}

/** Some servers send `{ "content": "<JSON in a string>" }`, and that JSON is the data. */
function jsonInside(structured: TextResult): TextResult | undefined {
  const [only, ...others] = Object.values(fieldsOf(structured.value()));
  if (typeof only !== "string" || others.length > 0) return undefined;
  const inside = structured.stringAt({ value: only, steps: [0] });
  return isData(inside) ? inside : undefined;
}

/** Whether the structured content is the text over again, bare or under one key. */
function repeats(structured: JsonValue, text: TextResult): boolean {
  const wrapped = isJsonObject(structured) ? Object.values(structured) : [];
  const forms = wrapped.length === 1 ? [structured, ...wrapped] : [structured];
  return forms.includes(text.text) || forms.some((form) => isDeepStrictEqual(form, text.value()));
}
