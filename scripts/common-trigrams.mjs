// Writes the table by which the token estimate tells familiar words from others.
import { writeFileSync } from "node:fs";
import { decode } from "gpt-tokenizer/encoding/cl100k_base";

const KEPT = 1800;
const RANKS = 50_000;

// A token's rank stands in for how often its word occurs. This vocabulary is mostly English and code.
const weights = new Map();
for (let rank = 256; rank < RANKS; rank++) {
  const [, word] = /^ ([a-z]{2,})$/.exec(decode([rank])) ?? [];
  const marked = word ? `_${word}_` : "";
  for (let start = 0; start + 3 <= marked.length; start++) {
    const trigram = marked.slice(start, start + 3);
    weights.set(trigram, (weights.get(trigram) ?? 0) + 1 / (rank + 500));
  }
}

const commonest = [...weights.keys()].sort((a, b) => weights.get(b) - weights.get(a));
const groups = new Map();
for (const trigram of commonest.slice(0, KEPT).sort((a, b) => (a < b ? -1 : 1))) {
  const pair = trigram.slice(0, 2);
  groups.set(pair, (groups.get(pair) ?? pair) + trigram[2]);
}
const lines = `${[...groups.values()].join(" ")} `.replace(/(.{1,98}) /g, "$1\n");

writeFileSync(
  new URL("../packages/formatters/src/common-trigrams.ts", import.meta.url),
  `// Written by scripts/common-trigrams.mjs. Each group is two letters, and then the letters that
// commonly follow them in English and in code. An underscore is the edge of a word.
export const COMMON_TRIGRAMS = \`
${lines}\`;
`,
);
