import { codeOf, type Definition, isImport, kindOf, onlyDeclares } from "@mcp-sluice/internal/code";
import { pace } from "@mcp-sluice/internal/process";
import { cutIntoChunks } from "../text/chunks.js";
import { findDefinitions } from "../text/definitions.js";
import { linesInTests } from "../text/inline-tests.js";
import { exactTermOf, partsOf, type Term, termOf, termsOf, wordsOf } from "../text/terms.js";
import type { Source } from "../tree/read-source.js";
import { skipByContent } from "../tree/skip.js";
import { type Chunk, type IndexedFile, keyOf, nameOf, withPostings } from "./indexed-file.js";
import { FIELD, type Field, MAX_CHUNKS, posting } from "./postings.js";

const GENERATED = /@generated|\bDO NOT EDIT\b|\b(?:auto-?|automatically )generated\b/i;

/** What the index keeps of one file. It holds none of the text. */
export async function analyze(path: string, source: Source): Promise<IndexedFile> {
  const { stamp, text } = source;
  const empty = withPostings(
    { path, stamp, isGenerated: false, isBare: false, chunks: [] },
    new Float64Array(),
  );
  const skipped = source.skipped ?? skipByContent(path, text);
  if (skipped) return { ...empty, skipped };

  const lines = text.split("\n");
  const code = codeOf(path, lines);
  const definitions = await findDefinitions(code);
  const spans = cutIntoChunks(lines, code, definitions);
  if (spans.length > MAX_CHUNKS) return { ...empty, skipped: "too_large" };

  const isCode = kindOf(path) === "code";
  const inTests = linesInTests(path, lines);
  const postings: number[] = [];
  const chunks: Chunk[] = [];
  const add = (field: Field, counts: Counts): void => {
    for (const [term, count] of counts) postings.push(posting(term, chunks.length, field, count));
  };
  if (spans.length > 0) {
    add(FIELD.fileName, countTerms([nameOf(path), wordsOf(nameOf(path)).join("_")], 1));
    add(FIELD.folder, countTerms(path.split("/").slice(0, -1), 1));
  }

  let nextDefinition = 0;
  for (const { start, end } of spans) {
    await pace();
    const firstDefinition = nextDefinition;
    while ((definitions[nextDefinition]?.line ?? end) < end) nextDefinition++;
    const defined = definitions.slice(firstDefinition, nextDefinition);
    const own = lines.slice(start, end);
    const imports = isCode ? own.filter(isImport) : [];
    const body = countTerms(own.filter((line) => !imports.includes(line)));

    add(FIELD.text, body);
    add(FIELD.import, countTerms(imports));
    add(FIELD.name, countTerms(defined.map(({ name }) => name)));
    if (isCode) add(FIELD.definition, ranksOf(defined));
    const length = [...body.values()].reduce((sum, count) => sum + count, 0);
    const isTest = inTests.subarray(start, end).filter(Boolean).length > own.length / 2;
    chunks.push({ start, end, length, key: keyOf(path, own), ...(isTest && { isTest }) });
  }

  const isGenerated = isCode && GENERATED.test(text.slice(0, 400));
  const isBare = onlyDeclares(code.lines, code.family);
  return withPostings(
    { path, stamp, isGenerated, isBare, chunks },
    new Float64Array(postings).sort(),
  );
}

type Counts = Map<Term, number>;

function countTerms(lines: string[], most = Infinity): Counts {
  const counts: Counts = new Map();
  for (const word of wordsOf(lines.join("\n"))) {
    for (const term of termsOf(word)) counts.set(term, Math.min(most, (counts.get(term) ?? 0) + 1));
  }
  return counts;
}

function ranksOf(definitions: Definition[]): Counts {
  const ranks: Counts = new Map();
  for (const { name, rank } of definitions) {
    for (const term of [exactTermOf(name), termOf(...wordsOf(name).flatMap(partsOf))]) {
      ranks.set(term, Math.max(rank, ranks.get(term) ?? 0));
    }
  }
  return ranks;
}
