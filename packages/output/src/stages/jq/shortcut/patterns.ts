// `test` runs on RE2, which cannot backtrack, while jq uses Oniguruma. So the shortcut takes only
// the syntax that means the same to both, and only strings on which the two agree.
import type { Pattern } from "@mcp-sluice/internal/text";
import { patternCompiler } from "../../../contract/library.js";
import { charge } from "../../../contract/meter.js";
import { textOf } from "./builtins.js";
import type { Matcher } from "./scope.js";
import { NeedsRealJq, type Node, nodesIn, type Regex } from "./syntax.js";

// RE2 keeps a cache of some megabytes for each pattern.
const MAX_PATTERNS = 8;

const ESCAPE = String.raw`\\[dswnrt !-/:-@[-\x60{-~]`;
const MEMBER = String.raw`${ESCAPE}|[^\\[\]&-](?:-[^\\[\]&-])?`;
const CHARACTER = String.raw`${ESCAPE}|\\[DSW]|\[(?!\^?\])\^?-?(?:${MEMBER})*-?\]|[^\\[\](){}|^$*+?]`;
const REPEAT = String.raw`[*+?]\??|\{(?<least>\d\d?)(?:,(?<most>\d\d?)?)?\}`;
// A pattern is a flat run of these pieces. RE2 checks that the parentheses pair up.
const PIECE = String.raw`(?:${CHARACTER})(?:${REPEAT})?|\)[*+?]?|\(\?:|[(|^$]|\\b`;

/** For a piece of a pattern, the strings in which the engines would read it differently. */
const DISAGREEMENTS: [piece: RegExp, strings: string][] = [
  // Oniguruma's `$` also matches before a last line feed.
  [/^\$/, String.raw`\n$`],
  // Its classes cover all of Unicode, and those of RE2 only ASCII.
  [/\\d/i, String.raw`[^\P{Nd}0-9]`],
  [/\\s/i, String.raw`[^\P{White_Space} \t\n\f\r]|\u180e`],
  [/\\[wb]/i, String.raw`(?!\w)[\p{Alphabetic}\p{M}\p{N}\p{Pc}\p{Join_Control}]`],
];
// Without regard to case, Oniguruma takes these for ASCII letters, as it takes "ß" for "ss".
const FOLDS_TO_ASCII = String.raw`[ßİŉſǰ\u1e96-\u1e9aẞ\u212a\ufb00-\ufb06]`;
// Both engines give these other letters the same cases, in every version of Unicode.
const LETTERS = /[À-ÖØ-Þà-öø-įĲ-ňŊ-žЀ-ҁぁ-ゖァ-ヺー一-龥가-힣]/g;

/** The arguments of `test`, for RE2. */
export function regexOf(pattern: string, flags: string): Regex {
  const body = pattern.replace(/^\(\?i\)/, "");
  const ignoresCase = flags === "i" || body !== pattern;
  const pieces = [...body.matchAll(new RegExp(PIECE, "guy"))];
  if (!/^i?$/.test(flags) || pieces.map(([piece]) => piece).join("") !== body) {
    throw new NeedsRealJq();
  }
  // Oniguruma refuses to repeat some of the groups that capture nothing.
  if (/\(\?:.*\)[*+?]/s.test(body)) throw new NeedsRealJq();

  const disagreements = new Set(ignoresCase ? [FOLDS_TO_ASCII] : []);
  let size = 1;
  for (const { 0: piece, groups = {} } of pieces) {
    // Other letters may fold to several, and so may those in a range or in `[\w]`.
    const foldsOddly = piece.startsWith("[")
      ? /\P{ASCII}|\\w/u.test(piece)
      : /\P{ASCII}/u.test(piece.replace(LETTERS, ""));
    if (ignoresCase && foldsOddly) throw new NeedsRealJq();
    for (const [form, strings] of DISAGREEMENTS) if (form.test(piece)) disagreements.add(strings);
    size += Math.max(1, Number(groups.most ?? groups.least ?? 1));
  }
  return {
    source: ignoresCase ? `(?i)${body}` : body,
    size,
    unsure: disagreements.size > 0 ? new RegExp([...disagreements].join("|"), "u") : undefined,
  };
}

/** Compiles a filter's patterns, which loads RE2 if there are any. */
export function matcherFor(stages: Node[]): Matcher {
  const regexes = stages
    .flatMap(nodesIn)
    .flatMap((node) => (node.type === "test" ? [node.regex] : []));
  const compiled = new Map(regexes.slice(0, MAX_PATTERNS).map((regex) => [regex, compile(regex)]));
  return (regex, input, scope) => {
    const [pattern, text] = [compiled.get(regex), textOf(input, scope)];
    charge(scope, text.length * regex.size);
    if (!pattern || regex.unsure?.test(text)) throw new NeedsRealJq();
    return pattern.test(text);
  };
}

function compile({ source }: Regex): Pattern | undefined {
  const compiler = patternCompiler();
  try {
    return compiler(source, "test");
  } catch {
    // What is wrong with a pattern is for jq to say.
    return undefined;
  }
}
