// Tokenizers first split text into words, digit groups, punctuation and space, and most pieces
// become one token. This scan makes the same split, and charges more for pieces that are
// unlikely to be in a vocabulary.
import { COMMON_TRIGRAMS } from "./common-trigrams.js";

const LOWER = 0;
const UPPER = 1;
const DIGIT = 2;
const SPACE = 3;
const NEWLINE = 4;
const SYMBOL = 5;
const OTHER = 6;

const COST = {
  /** Each letter of a word past its seventh. */
  longWord: 0.24,
  /** Three letters in a row that are rare in English, as in other languages. */
  rareLetters: 0.36,
  /** A word's end that is rare in English. */
  rareEnding: 0.78,
  /** What each rare part of a word adds if it has a capital, as a name does. */
  rareInName: 0.25,
  /** Each character of a run of letters or symbols that is too long to mean anything. */
  random: 0.5,
  /** A capital after a capital. */
  capitalRun: 0.13,
  /** A word that a lone symbol leads, as in `.name` or `_id`. */
  joinedWord: 0.32,
  /** Each symbol of a run past its second. */
  longSymbols: 0.3,
  /** The same for JSON's punctuation, whose short runs are all in the vocabulary. */
  jsonSymbols: 0.08,
  /** Each repeat of a space, or of a symbol that lines are drawn with. */
  repeat: 0.06,
  /** Each repeat of another symbol, such as a bracket, past the first. */
  rareRepeat: 0.5,
  /** Each of the first three Chinese characters in a row, which may well be a name. */
  ideographInName: 1.5,
};

// The cost of a UTF-16 unit from each code on. Names cost more than prose, so these are for names.
const SCRIPTS: [start: number, cost: number][] = [
  [0x0, 1], // Control characters
  [0x80, 0.9], // Latin with accents
  [0x250, 1.6], // Phonetic signs and combining marks
  [0x370, 0.58], // Greek
  [0x400, 1.1], // Cyrillic capitals
  [0x430, 0.39], // Cyrillic
  [0x460, 1.2], // Cyrillic letters of smaller languages
  [0x530, 0.53], // Armenian, Hebrew
  [0x600, 0.48], // Arabic
  [0x700, 2.1], // Syriac, Thaana
  [0x900, 0.6], // Devanagari, Bengali
  [0xa00, 0.7], // Gurmukhi, Gujarati
  [0xb00, 1.1], // Odia
  [0xb80, 0.62], // Tamil, Telugu, Kannada, Malayalam
  [0xd80, 0.68], // Sinhala, Thai
  [0xe80, 2], // Lao, Tibetan
  [0x1000, 0.8], // Burmese
  [0x10a0, 0.48], // Georgian
  [0x1100, 3], // Korean letters that stand alone
  [0x1200, 2.1], // Ethiopic
  [0x13a0, 3], // Cherokee and other rare scripts
  [0x1780, 0.8], // Khmer
  [0x1800, 3], // Mongolian and other rare scripts
  [0x1e00, 1.4], // Vietnamese, punctuation and symbols
  [0x2d00, 3], // Tifinagh and other rare scripts
  [0x3000, 0.95], // Japanese kana
  [0x3100, 2.5], // Rare Chinese characters
  [0x4e00, 0.9], // Chinese characters
  [0xa000, 3], // Yi and other rare scripts
  [0xac00, 0.97], // Korean
  [0xd7b0, 1.4], // Emoji, and forms of full width
];
const IDEOGRAPHS = { first: 0x4e00, last: 0x9fff };

// A trigram is a number with five bits for each letter, in which 0 is the edge of a word.
const LETTER = 0b11111;
const TWO_LETTERS = 0b11111_11111;

const CLASSES = /* @__PURE__ */ asciiTable(classify);
const RULES = /* @__PURE__ */ asciiTable((character) =>
  Number("-=*#./_+%~!:;".includes(character)),
);
const IS_COMMON = /* @__PURE__ */ trigramTable();
const UNIT_COSTS = /* @__PURE__ */ scriptTable();
const JSON_SYMBOLS = /* @__PURE__ */ asciiTable((character) =>
  Number('{}[]":,'.includes(character)),
);

/** About how many tokens a text takes, in one pass and with no vocabulary. It errs on the high side. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  let previous = OTHER;
  let previousCode = -1;
  let run = 0;
  let trigram = 0;
  let nameCost = 0;

  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    // A read past the table's end would make every read of it slow.
    const kind = code < CLASSES.length ? (CLASSES[code] ?? OTHER) : OTHER;
    // Most characters are small letters inside a word, which need nothing but their own cost.
    if (kind === LOWER && previous === LOWER) {
      trigram = ((trigram & TWO_LETTERS) << 5) | (code & LETTER);
      tokens += letterCost(kind, run++);
      if (!IS_COMMON[trigram]) tokens += COST.rareLetters + nameCost;
      previousCode = code;
      continue;
    }
    const continues = kind === previous || (kind === LOWER && previous === UPPER);
    const endsWord = !continues && previous <= UPPER && run > 2;
    if (endsWord && !IS_COMMON[(trigram & TWO_LETTERS) << 5]) tokens += COST.rareEnding + nameCost;

    if (kind === LOWER || kind === UPPER) {
      tokens += continues ? letterCost(kind, run) : wordCost(previous, run);
      trigram = (continues ? (trigram & TWO_LETTERS) << 5 : 0) | (code & LETTER);
      if (!continues) nameCost = kind === UPPER ? COST.rareInName : 0;
      else if (!IS_COMMON[trigram]) tokens += COST.rareLetters + nameCost;
    } else if (kind === DIGIT) {
      if (!continues || run % 3 === 0) tokens += 1;
      // The last space of an indent would join a word, but before a digit it stands alone.
      if (previous === SPACE && run > 1) tokens += 1;
    } else if (kind === OTHER) {
      tokens +=
        characterCost(code, continues ? run : 0) - (previous === SPACE && run === 1 ? 1 : 0);
    } else if (continues) {
      tokens += runCost(code, run, code === previousCode);
    } else {
      const joins =
        kind === SYMBOL ? previous === SPACE && run === 1 : kind === NEWLINE && previous === SYMBOL;
      if (!joins) tokens += 1;
    }
    run = continues ? run + 1 : 1;
    previous = kind;
    previousCode = code;
  }
  // No tokenizer needs more than one token for a byte.
  return Math.min(Math.ceil(tokens), Buffer.byteLength(text));
}

/** A word takes one space or symbol before it into its own token, which is paid for already. */
function wordCost(previous: number, previousRun: number): number {
  if (previousRun !== 1) return 1;
  if (previous === SPACE) return 0;
  return previous === SYMBOL ? COST.joinedWord : 1;
}

function letterCost(kind: number, position: number): number {
  if (position >= 16) return COST.random;
  if (position >= 7) return COST.longWord;
  return kind === UPPER ? COST.capitalRun : 0;
}

function runCost(code: number, position: number, repeats: boolean): number {
  if (CLASSES[code] !== SYMBOL) return COST.repeat;
  if (repeats) return RULES[code] || position < 2 ? COST.repeat : COST.rareRepeat;
  if (JSON_SYMBOLS[code] && position < 7) return COST.jsonSymbols;
  if (position >= 4) return COST.random;
  return position >= 2 ? COST.longSymbols : 0;
}

/** The cost of one UTF-16 unit outside printable ASCII. */
function characterCost(code: number, position: number): number {
  const mayBeName = position < 3 && code >= IDEOGRAPHS.first && code <= IDEOGRAPHS.last;
  return mayBeName ? COST.ideographInName : (UNIT_COSTS[code >> 4] ?? 0);
}

/** Every script starts at a multiple of 16. */
function scriptTable(): Float32Array {
  const table = new Float32Array(0x1000);
  for (const [start, cost] of SCRIPTS) table.fill(cost, start >> 4);
  return table;
}

function trigramTable(): Uint8Array {
  const table = new Uint8Array(1 << 15);
  for (const group of COMMON_TRIGRAMS.trim().split(/\s/)) {
    const [first = 0, second = 0, ...thirds] = Array.from(group, (letter) =>
      letter === "_" ? 0 : letter.charCodeAt(0) & LETTER,
    );
    for (const third of thirds) table[(first << 10) | (second << 5) | third] = 1;
  }
  return table;
}

function classify(character: string): number {
  if (/[a-z]/.test(character)) return LOWER;
  if (/[A-Z]/.test(character)) return UPPER;
  if (/\d/.test(character)) return DIGIT;
  if (/[ \t]/.test(character)) return SPACE;
  if (/[\r\n]/.test(character)) return NEWLINE;
  return /[!-~]/.test(character) ? SYMBOL : OTHER;
}

function asciiTable(describe: (character: string) => number): Uint8Array {
  return Uint8Array.from({ length: 128 }, (_, code) => describe(String.fromCharCode(code)));
}
