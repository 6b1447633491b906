// Strings are matched along with comments, so that a comment's mark inside a string opens nothing.
// Where the two cannot be told apart the text is kept, since hiding code is the worse mistake.
import { languageOf } from "./languages.js";

interface Syntax {
  comment?: RegExp;
  literal?: RegExp;
}

/** A block that never closes was misread, so the rest of the file is kept as it stands. */
function block(open: RegExp, close: RegExp): Syntax {
  return {
    comment: new RegExp(`${open.source}[^]*?${close.source}`),
    literal: new RegExp(`${open.source}[^]*`),
  };
}

// An escaped quote cannot open a string, or a long run of them would take quadratic time.
const STRINGS: Syntax[] = [
  { literal: /"""[^]*?"""|'''[^]*?'''/ },
  { literal: /(?<!\\)(?:"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*')/ },
];
// The look-behinds keep an unquoted URL or glob, as in JSX text, from opening a comment.
const STARS = block(/(?<![\w.*\\/])\/\*/, /\*\//);
const SLASHES = [{ comment: /(?<![:\\])\/\/.*/ }, STARS];
// `$#`, `#{name}` and `#[attribute]` are code.
const HASH = { comment: /(?<![^\s,:;)])#(?![{[]).*/ };
const DASHES = { comment: /--.*/ };
const MARKUP = block(/<!--/, /-->/);
const PARENTHESES = block(/\(\*(?!\))/, /\*\)/);
// A slash starts a regular expression only where a division cannot stand.
const OPENING_SLASH = /\/(?<=(?:^|[=(,:!&|?[>]|return)\s*\/)/;
// No text may match in two ways, or a long expression would take exponential time.
const PATTERN_PART = /\\.|\[(?:\\.|[^\]\\\n]){0,200}\]|[^\\/[\n]/;
const SCRIPT = [
  ...SLASHES,
  { literal: /(?<!\\)`[^`\\]*(?:\\[^][^`\\]*)*`/ },
  { literal: new RegExp(`${OPENING_SLASH.source}(?:${PATTERN_PART.source}){1,300}/`) },
];

const SYNTAXES: [languages: string, syntax: Syntax[]][] = [
  ["c c++ cuda objective-c java c# dart groovy d vala glsl hlsl css json", SLASHES],
  ["rust kotlin scala swift zig v solidity protobuf prisma gleam", SLASHES],
  ["javascript typescript", SCRIPT],
  ["vue svelte astro", [...SCRIPT, MARKUP]],
  ["go", [...SLASHES, { literal: /`[^`]*`/ }]],
  ["php terraform thrift", [...SLASHES, HASH]],
  ["python starlark", [HASH, { comment: /^[ \t]*r?(?:"""[^]*?"""|'''[^]*?''')/ }]],
  ["elixir", [HASH, block(/@(?:module|type)?doc (?:~[sS])?"""/, /"""/)]],
  ["ruby", [HASH, block(/^=begin/, /^=end/)]],
  ["perl", [HASH, block(/^=(?!cut)[a-z]/, /^=cut/)]],
  ["powershell", [HASH, block(/<#/, /#>/)]],
  ["r julia nim crystal gdscript tcl graphql shell make cmake yaml toml", [HASH]],
  ["lua", [block(/--\[\[/, /\]\]/), DASHES]],
  ["sql", [DASHES, STARS]],
  ["haskell elm purescript", [DASHES, block(/\{-/, /-\}/)]],
  ["ocaml f# pascal", [...SLASHES, PARENTHESES]],
  ["clojure lisp scheme", [{ comment: /;.*/ }]],
  ["erlang", [{ comment: /%.*/ }]],
  ["fortran", [{ comment: /!.*/ }]],
  ["vb", [{ comment: /'.*/ }]],
  ["vim", [{ comment: /^[ \t]*".*/ }]],
  ["xml html", [MARKUP]],
];

/** Matches the next comment or literal, and captures it only if it is a comment. */
function patternOf(syntax: Syntax[]): RegExp {
  const comments = syntax.flatMap(({ comment }) => comment?.source ?? []);
  const literals = [...syntax, ...STRINGS].flatMap(({ literal }) => literal?.source ?? []);
  return new RegExp(`(${comments.join("|")})|${literals.join("|")}`, "gm");
}

const FAR_IN = " ".repeat(100);

const PATTERNS = new Map(
  SYNTAXES.flatMap(([languages, syntax]) => {
    const pattern = patternOf(syntax);
    return languages.split(" ").map((language) => [language, pattern] as const);
  }),
);

/** The same lines, with a space for each line of a comment or a docstring. */
export function withoutComments(path: string, lines: readonly string[]): readonly string[] {
  const pattern = PATTERNS.get(languageOf(path) ?? "");
  if (!pattern) return lines;
  const blank = (match: string, comment: string | undefined): string =>
    comment === undefined ? match : comment.split("\n").fill(" ").join("\n");
  return lines.join("\n").replace(pattern, blank).split("\n");
}

/**
 * The same lines, with each docstring and each string of several lines made empty. The lines that it
 * went on in are indented far, so that they belong to their block wherever they began.
 */
export function withoutLongStrings(path: string, lines: readonly string[]): readonly string[] {
  const pattern = PATTERNS.get(languageOf(path) ?? "");
  if (!pattern) return lines;
  const empty = (match: string, comment: string | undefined): string => {
    const start = /^([ \t]*)r?["'`]/.exec(match);
    if (!start || (comment === undefined && !match.includes("\n"))) return match;
    return `${start[1]}""${`\n${FAR_IN}""`.repeat(match.split("\n").length - 1)}`;
  };
  return lines.join("\n").replace(pattern, empty).split("\n");
}
