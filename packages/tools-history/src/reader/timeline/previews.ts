import { cutToCharacters } from "@mcp-sluice/internal/text";
import { cleanText } from "../../text/clean.js";
import type { Entry } from "../files/file-index.js";
import { revisit } from "../files/revisit.js";

const PREVIEW_LENGTH = 100;

/** The start of a masked text, on one line. */
export function previewOf(text: string, length = PREVIEW_LENGTH): string {
  const start = cutToCharacters(text.trim(), length);
  // A copy, since a slice would keep the whole text in memory.
  const line = structuredClone(start.replace(/\s+/g, " "));
  return start.length < text.trim().length ? `${line}...` : line;
}

/** What was said or returned in each entry. Thinking and calls have no preview. */
export async function previewsOf(
  entries: Entry[],
  signal: AbortSignal,
): Promise<Map<Entry, string>> {
  const previews = new Map<Entry, string>();
  const onDisk = entries.filter((entry) => entry.prompt === undefined);
  await revisit(onDisk, signal, (entry, blocks) => {
    const texts = blocks.flatMap((block) => (block.type === "call" ? [] : block.text));
    // Masked before it is cut, or half a secret would get through.
    previews.set(entry, previewOf(cleanText(texts.join(" "))));
  });
  for (const entry of entries) {
    if (entry.prompt !== undefined) previews.set(entry, previewOf(entry.prompt));
  }
  return previews;
}
