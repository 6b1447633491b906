// The content blocks of another server's result.
import {
  type Fields,
  fieldsOf,
  isJsonObject,
  isRecord,
  type JsonValue,
  stringifyJson,
  toJsonValue,
} from "@mcp-sluice/internal/json";
import { type Budget, isWithin } from "../core/budget.js";

const MIN_MEDIA_LENGTH = 100;

// More blocks than this, each kept apart, would leave no room for the data.
export const MAX_BLOCKS_APART = 4;

interface SortedBlocks {
  /** Text and text resources. */
  forModel: Fields[];
  /** Text whose audience is the person alone, which must not be merged with the model's. */
  forUser: Fields[];
  /** Images, audio, binary resources and links, which pass as they are. */
  media: unknown[];
  /** The base64 of the blobs that are text, which is what a client would show if they passed. */
  blobs: string[];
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
  return {
    forModel: areApart ? textual.filter((block) => !isForUser(block)) : textual,
    forUser: areApart ? atMost(MAX_BLOCKS_APART, forUser) : [],
    media: blocks.filter((block) => !isTextual(block)),
    blobs: content.flatMap((block, index) =>
      block === decoded[index] ? [] : String(blobOf(block)),
    ),
  };
}

/** The blocks, or if they are too many, one block with all their text and marks. */
export function atMost(count: number, blocks: Fields[]): Fields[] {
  if (blocks.length <= count) return blocks;
  return [{ ...textBlock(blocks.map(textOf).join("\n")), ...marksOf(blocks) }];
}

/** JSON of any depth, since a small result must pass however it is nested. */
export function jsonOf(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    return stringifyJson(toJsonValue(value));
  }
}

export function textBlock(text: string): Fields {
  return { type: "text", text };
}

export function textOf(block: Fields): string {
  return String(holderOf(block).text);
}

export function withText(block: Fields, text: string): Fields {
  return text === textOf(block) ? block : { ...textBlock(text), ...marksOf([block]) };
}

/** The `annotations` and `_meta` for a block that stands for these. The first block's fields win. */
export function marksOf(blocks: Fields[]): Fields {
  const marks = ["annotations", "_meta"].flatMap((key) => {
    const given = blocks.map((block) => block[key]).filter(isRecord);
    const entries = given.toReversed().flatMap((mark) => Object.entries(mark));
    return given.length > 0 ? [[key, Object.fromEntries(entries)]] : [];
  });
  return Object.fromEntries(marks);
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

/** Embedded resources become one text, so the notice keeps their names and where each starts. */
export function resourceStarts(blocks: Fields[]): string {
  const starts: string[] = [];
  let offset = 0;
  for (const block of blocks) {
    const { uri } = fieldsOf(block.resource);
    if (typeof uri === "string") starts.push(`${uri} starts at byte ${offset}.`);
    offset += Buffer.byteLength(textOf(block)) + 1;
  }
  return starts.join("\n");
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

function holderOf(block: Fields): Fields {
  return block.type === "resource" && isRecord(block.resource) ? block.resource : block;
}
