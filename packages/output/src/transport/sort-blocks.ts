// Sorts the content blocks of another server's result by who reads them.
import {
  type Fields,
  fieldsOf,
  isJsonObject,
  isRecord,
  type JsonValue,
  stringifyJson,
  toJsonValue,
} from "@mcp-sluice/internal/json";
import { type Budget, isWithin } from "../contract/budget.js";
import { atMost, holderOf, MAX_BLOCKS_APART, textBlock, textOf } from "../reply/blocks.js";

const MIN_MEDIA_LENGTH = 100;
const DAMAGED_NOTE = "The resource is not valid UTF-8, so some of its characters show as U+FFFD.";

interface SortedBlocks {
  /** Text and text resources. */
  forModel: Fields[];
  /** Text whose audience is the person alone, which must not be merged with the model's. */
  forUser: Fields[];
  /** Images, audio, binary resources and links, which pass as they are. */
  media: unknown[];
  /** The base64 of the blobs that are text, which is what a client would show if they passed. */
  blobs: string[];
  /** Warnings about what the blocks lost on becoming text. */
  notes: string[];
}

export async function sortBlocks(content: unknown[], budget: Budget): Promise<SortedBlocks> {
  const blobOf = (block: unknown): unknown => fieldsOf(fieldsOf(block).resource).blob;
  const decoder = content.some(blobOf) ? await import("./blobs.js") : undefined;
  const decoded = content.map((block) =>
    decoder && isRecord(block) ? decoder.withBlobAsText(block) : block,
  );
  const blocks = linksAsText(decoded, budget);
  const textual = blocks.filter(isTextual);
  const forUser = textual.filter(isForUser);
  const areApart = forUser.length < textual.length;
  const isDamaged = (block: unknown, index: number): boolean =>
    block !== content[index] && textOf(fieldsOf(block)).includes("\uFFFD");
  return {
    notes: decoded.some(isDamaged) ? [DAMAGED_NOTE] : [],
    forModel: areApart ? textual.filter((block) => !isForUser(block)) : textual,
    forUser: areApart ? atMost(MAX_BLOCKS_APART, forUser) : [],
    media: blocks.filter((block) => !isTextual(block)),
    blobs: content.flatMap((block, index) =>
      block === decoded[index] ? [] : String(blobOf(block)),
    ),
  };
}

/** JSON of any depth, since a small result must pass however it is nested. */
export function jsonOf(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    return stringifyJson(toJsonValue(value));
  }
}

/**
 * Some servers send an image twice: as a block, and as base64 in the structured content. This is
 * the structured content without that repeat, or undefined if it said nothing else.
 */
export function withoutRepeatedMedia(structured: unknown, blocks: unknown[]): unknown {
  const holders = blocks.map(fieldsOf).flatMap((block) => [block, fieldsOf(block.resource)]);
  const payloads = holders
    .flatMap(({ data, blob }) => [data, blob])
    .filter((each) => typeof each === "string");
  const isRepeat = (value: unknown): boolean =>
    typeof value === "string" &&
    payloads.some((payload) => payload.length > MIN_MEDIA_LENGTH && value.endsWith(payload));
  if (payloads.length === 0 || structured === undefined) return structured;

  const known = new Set(holders.flatMap((holder) => Object.values(holder)));
  let [hasRepeat, hasNews] = [false, false];
  const strip = (value: JsonValue): JsonValue => {
    if (Array.isArray(value)) return value.map(strip);
    if (isJsonObject(value)) {
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, strip(item)]));
    }
    if (!isRepeat(value)) {
      hasNews ||= !known.has(value);
      return value;
    }
    hasRepeat = true;
    return "[sent as a content block]";
  };
  const stripped = strip(toJsonValue(structured));
  if (!hasRepeat) return structured;
  return hasNews ? stripped : undefined;
}

/** Clients show links to the model as text, so more of them than fit become rows to page. */
function linksAsText(blocks: unknown[], budget: Budget): unknown[] {
  const isLink = (block: unknown): boolean => fieldsOf(block).type === "resource_link";
  if (isWithin(budget, blocks.filter(isLink).map(jsonOf))) return blocks;
  return blocks.map((block) => (isLink(block) ? textBlock(jsonOf(block)) : block));
}

function isTextual(block: unknown): block is Fields {
  if (!isRecord(block) || (block.type !== "text" && block.type !== "resource")) return false;
  return typeof holderOf(block).text === "string";
}

function isForUser(block: Fields): boolean {
  const { audience } = fieldsOf(block.annotations);
  return Array.isArray(audience) && audience.includes("user") && !audience.includes("assistant");
}
