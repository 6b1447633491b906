// Ranks texts by BM25 with no index: each query reads them all, and counts only its own words.
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.75;
const MIN_STEM = 4;
const ENDING = /(?:ations?|ions?|ing|ies|ed|es|e|s|y)$/;
// A question's own words are rare in answers, so they would outweigh its subject.
const QUESTION_WORDS = new Set(
  "a about an and are did do does for how i in is it of on or our the to was we were what when where which who why with you".split(
    " ",
  ),
);
// These scripts put no space between words, so a word may start anywhere.
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
// A version such as 0.5.3 is one word.
const WORD = /\d+(?:\.\d+)+|[\p{L}\p{M}\p{N}]+/gu;

export interface Counted {
  length: number;
  /** For each term, how often it occurs. */
  counts: number[];
}

/** An expression for each word of a query. Each holds no repeat, so it cannot run away. */
export function termsOf(query: string): RegExp[] {
  const words = [...new Intl.Segmenter("en", { granularity: "word" }).segment(query)].flatMap(
    ({ segment }) => segment.toLowerCase().match(WORD) ?? [],
  );
  const telling = words.filter((word) => !QUESTION_WORDS.has(word));
  const sources = (telling.length > 0 ? telling : words).map((word) => {
    if (UNSPACED.test(word)) return word;
    // A number is not the start of a longer one, and neither is a name or a version that ends in one.
    if (/\d$/.test(word)) return `(?<![\\p{L}\\p{N}])${word.replaceAll(".", "\\.")}(?!\\.?\\d)`;
    const stem = stemOf(word);
    // A short stem would be the start of too many other words, so only endings may follow it.
    const endings = `(?:e|e?s|${stem.at(-1)}?(?:ed|ing))?(?![\\p{L}\\p{N}])`;
    const starts = [stem, word].map((start) => (start.length < MIN_STEM ? start + endings : start));
    return `(?<![\\p{L}\\p{N}])(?:${starts.join("|")})`;
  });
  return [...new Set(sources)].map((source) => new RegExp(source, "giu"));
}

function stemOf(word: string): string {
  // A verb may double its last letter, as "running" does.
  const [, verb] = /^(.{3,}?)(?:(?<=([bdgmnprt]))\2)?(?:ed|ing)$/u.exec(word) ?? [];
  const stem = word.replace(ENDING, "");
  return verb ?? (stem.length < MIN_STEM ? word : stem);
}

export function countTerms(terms: RegExp[], text: string): Counted {
  return { length: text.length, counts: terms.map((term) => text.match(term)?.length ?? 0) };
}

/** How much each term tells, and the score of a text, among all these texts. */
export function weighTerms(texts: Counted[]): {
  weights: number[];
  score: (text: Counted) => number;
} {
  const usualLength = texts.reduce((sum, { length }) => sum + length, 0) / texts.length;
  const weights = (texts[0]?.counts ?? []).map((_, term) =>
    rarity(texts.filter(({ counts }) => counts[term]).length, texts.length),
  );
  const score = ({ length, counts }: Counted): number =>
    counts.reduce(
      (sum, count, term) => sum + (weights[term] ?? 0) * saturate(count, length / usualLength),
      0,
    );
  return { weights, score };
}

/** BM25's weight for a word that stands in `holders` of `total` texts. */
export function rarity(holders: number, total: number): number {
  return Math.log(1 + (total - holders + 0.5) / (holders + 0.5));
}

/** How far `count` repeats of a word make a text about it, from 0 to 1. A usual text has length 1. */
export function saturate(
  count: number,
  length: number,
  saturation = SATURATION,
  lengthWeight = LENGTH_WEIGHT,
): number {
  return count / (count + saturation * (1 - lengthWeight + lengthWeight * length));
}
