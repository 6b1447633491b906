// The text blocks of another server's result.
import { type Fields, fieldsOf, isRecord } from "@mcp-sluice/internal/json";

// More blocks than this, each kept apart, would leave no room for the data.
export const MAX_BLOCKS_APART = 4;

/** The blocks, or if they are too many, one block with all their text and marks. */
export function atMost(count: number, blocks: Fields[]): Fields[] {
  if (blocks.length <= count) return blocks;
  return [{ ...textBlock(blocks.map(textOf).join("\n")), ...blockMarks(blocks) }];
}

export function textBlock(text: string): Fields {
  return { type: "text", text };
}

export function textOf(block: Fields): string {
  return String(holderOf(block).text);
}

export function withText(block: Fields, text: string): Fields {
  return text === textOf(block) ? block : { ...textBlock(text), ...blockMarks([block]) };
}

/** The `annotations` and `_meta` for a block that stands for these. The first block's fields win. */
export function blockMarks(blocks: Fields[]): Fields {
  const marks = ["annotations", "_meta"].flatMap((key) => {
    const given = blocks.map((block) => block[key]).filter(isRecord);
    const entries = given.toReversed().flatMap((mark) => Object.entries(mark));
    return given.length > 0 ? [[key, Object.fromEntries(entries)]] : [];
  });
  return Object.fromEntries(marks);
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

export function holderOf(block: Fields): Fields {
  return block.type === "resource" && isRecord(block.resource) ? block.resource : block;
}
