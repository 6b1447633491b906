// The definitions in source code, found as code search finds them.
import { trackFences } from "@mcp-sluice/internal/text";
import { onFirstUse } from "../contract/library.js";
import { blockLength, indentOf } from "./indentation.js";
import { anyOf } from "./logs/signals.js";
import type { Section } from "./section.js";

const MAX_LENGTH = 4 * 1024 * 1024;
const SAMPLE_LENGTH = 100_000;
const MAX_LINE = 300;
const MIN_SIGNS = 3;
const MAX_DEPTH = 3;
const MAX_DECORATOR_LINES = 60;

// A result has no file name, so its language is the one whose signs it has most of.
const SIGNS: Record<string, RegExp> = {
  py: /^\s*(?:(?:async )?def \w+\(.*[:(,]$|class \w+.*:$|from [\w.]+ import |elif .*:$|self\.\w+ = )/,
  rb: /^\s*(?:end$|def [\w.?!]+(?:\(.*\))?$|require ['"])/,
  go: /^func |^package \w+$|\w := /,
  rs: /^\s*(?:pub(?:\(\w+\))? |async )*(?:fn \w|impl[ <]|let mut |use \w+::|#\[)/,
  kt: /^\s*(?:\w+ ){0,3}(?:fun|val) \w|^\s+(?:\w+ ){0,3}func \w/,
  php: /\$this->|^<\?php|function \w+\(\$/,
  ts: anyOf(
    /\bfunction\*?(?: [\w$]+)? ?\((?!\$)|=> [{(]|[!=]==/,
    /^\s*(?:export |declare |interface \w|type \w+ = |\w+\??: .*;$)/,
    /^\s*(?:(?:const|let|var) [\w$]+ = |import .* from )/,
  ),
  cpp: /^\s*(?:(?:public|private|protected|static) [\w<>[\], ]+ \w+ ?[(;=]|# *(?:include|define|ifn?def)\b|(?:void|int|char|struct|typedef) )/,
  pl: /^\s*(?:sub \w+|my [$@%(]|use (?:strict|warnings))/,
  sh: /^\s*(?:fi|done|esac)$/,
  sql: /^create (?:\w+ ){0,3}(?:table|view|function|index) /i,
};
const LIKE_CODE =
  /[;{}()[\],:\\"]\s*$|^(?:[#@]|<\?|end\b|fi$|done$|esac$|package |import |from \S+ import )|=/;
const DIRECTIVE = /^(?:#|\w+:\s*$)/;
const PRECEDES = /^\s*(?:@\w|\[[A-Z]|#\[|template\s*<)/;

const library = /* @__PURE__ */ onFirstUse(() => import("@mcp-sluice/internal/code"));

/** None if the text is not source code. */
export function definitionsIn(whole: string): Section[] {
  const extension = whole.length <= MAX_LENGTH ? languageOf(whole) : undefined;
  if (!extension) return [];
  const { codeOf, definitionAt, withoutLongStrings } = library();
  const written = withoutLongStrings(`.${extension}`, whole.split(/\r?\n/));
  const code = codeOf(`.${extension}`, written);
  const { lines } = code;
  // A document may quote much code, but most of what starts at its margin is prose.
  const atMargin = lines.filter((line) => indentOf(line) === 0);
  const likeCode = atMargin.filter(
    (line) => LIKE_CODE.test(line.slice(-MAX_LINE)) || LIKE_CODE.test(line.slice(0, MAX_LINE)),
  );
  if (likeCode.length < atMargin.length * 0.7) return [];

  const sections: Section[] = [];
  const open: Section[] = [];
  for (const [place, text] of lines.entries()) {
    while ((open.at(-1)?.last ?? Infinity) <= place) open.pop();
    const found = open.length < MAX_DEPTH ? definitionAt(code, place) : undefined;
    if (!found) continue;
    const isMacro = extension === "cpp" && text.trimStart().startsWith("#");
    const length = isMacro
      ? continuedLines(lines, place)
      : blockLength(from(lines, place), DIRECTIVE);
    // A private member may have the name of a public one.
    const name = text.includes(`#${found.name}`) && !isMacro ? `#${found.name}` : found.name;
    const previous = sections.at(-1);
    const first = firstLineOf(written, lines, place) + 1;
    // The signatures of an overloaded function are one definition with its body.
    if (previous?.name === name && previous.last >= first - 1 && !open.includes(previous)) {
      previous.last = place + 1 + length;
      open.push(previous);
      continue;
    }
    const section = {
      name,
      title: `${" ".repeat(open.length)}${name}`,
      line: place + 1,
      first,
      last: place + 1 + length,
      // A long member says more about a file than a constant at the top level does.
      rank: Math.round(open.length * 3 - Math.log2(1 + length) - found.rank),
    };
    sections.push(section);
    open.push(section);
  }
  return sections.length > 1 ? sections : [];
}

function languageOf(whole: string): string | undefined {
  const isFenced = trackFences();
  const lines = whole
    .slice(0, SAMPLE_LENGTH)
    .split(/\r?\n/)
    .filter(
      (line) =>
        !isFenced(line.startsWith("```") ? line : "") &&
        line.length <= MAX_LINE &&
        !/^\s*(?:\/?\*|$)/.test(line),
    );
  const [best] = Object.entries(SIGNS)
    .map(([extension, sign]) => ({
      extension,
      count: lines.filter((line) => sign.test(line)).length,
    }))
    .sort((a, b) => b.count - a.count);
  return best && best.count >= Math.max(MIN_SIGNS, lines.length / 100) ? best.extension : undefined;
}

function* from(lines: readonly string[], start: number): Generator<string> {
  for (let place = start; place < lines.length; place++) yield lines[place] ?? "";
}

function continuedLines(lines: readonly string[], start: number): number {
  let length = 0;
  while (lines[start + length]?.endsWith("\\")) length++;
  return length;
}

/** The comment and the decorators directly above a definition are a part of it. */
function firstLineOf(written: readonly string[], bare: readonly string[], place: number): number {
  const depth = indentOf(bare[place] ?? "");
  let first = place;
  for (let at = place - 1; at >= 0 && written[at]?.trim(); at--) {
    const code = bare[at] ?? "";
    const indent = indentOf(code);
    // The arguments of a decorator may go on over lines, which count only once its start is found.
    const isArgument = indent > depth || (indent === depth && /^\s*[}\]]*\)\]?\s*$/.test(code));
    if (indent === -1 ? first === at + 1 : indent === depth && PRECEDES.test(code)) first = at;
    else if (!isArgument || place - at > MAX_DECORATOR_LINES) break;
  }
  return first;
}
