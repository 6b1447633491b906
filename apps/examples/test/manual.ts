// Reads the manual's pages, for the tests that keep them true.
import { readFileSync } from "node:fs";

/** A page's fenced blocks, in order. The path starts at the repository's root. */
export function blocksOf(page) {
  const markdown = readFileSync(new URL(`../../../${page}`, import.meta.url), "utf8");
  return [...markdown.matchAll(/^```(\w+)\n([^]*?)^```/gm)].map(([, language, text]) => ({
    language,
    text,
  }));
}

/** A result's id differs in every run. */
export const RESULT_ID = /(?<="id":")\w+/g;

/** Matches the output that a page shows, in which a line `[…]` stands for any number of lines. */
export function patternOf(shown) {
  const parts = shown.split("[…]\n").map((part) => part.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  const source = parts.join("(?:.*\n)*?").replace(RESULT_ID, "\\w+");
  return new RegExp(`^\\s*${source}\\s*$`);
}
