// Nesting as indentation shows it, which works for trees, source code and most data.
import { type Line, linesOf } from "../result/lines.js";

// A block's last line, or a line that goes on with it, may stand as far left as its first.
const GOES_ON = /^\s*(?:[)\]}>{]|<\/|(?:end|fi|done|esac|where)\b|(?:public|private|protected):)/;
const CLOSES = /^\s*(?:[)\]}]+[\s\w*]*[;,]?|<\/[^<>]*>|end|fi|done|esac)\s*(?:(?:\/\/|\/\*|#).*)?$/;

/** The column of a line's first word, or -1 if it has none. The strokes of a drawn tree are indentation. */
export function indentOf(text: string): number {
  return text.search(/[^\s│├└─]/);
}

/** Returns a function to call with each line in turn. It gives the lines above it, outermost first. */
export function trackParents(): (line: Line) => readonly Line[] {
  const parents: Line[] = [];
  const indents: number[] = [];
  let previous: Line | undefined;
  return (line) => {
    const indent = indentOf(line.text);
    if (indent === -1) return parents;
    if (previous) parents.push(previous);
    while ((indents.at(-1) ?? -1) >= indent) {
      indents.pop();
      parents.pop();
    }
    indents.push(indent);
    previous = line;
    return parents;
  };
}

/**
 * The place of the last line of the block that the first of these lines opens, counted from 0.
 * `isNeutral` names lines, such as C's directives, whose indentation says nothing.
 */
export function blockLength(lines: Iterable<string>, isNeutral?: RegExp): number {
  let [place, last, depth] = [-1, 0, 0];
  for (const text of lines) {
    const indent = indentOf(text);
    if (++place === 0) depth = indent;
    if (place === 0 || indent === -1 || isNeutral?.test(text)) continue;
    if (indent < depth || (indent === depth && !GOES_ON.test(text))) break;
    last = place;
    if (indent === depth && CLOSES.test(text)) break;
  }
  return last;
}

/** The number of the last line of the block that this line opens. */
export function blockEnd(whole: string, first: Line): number {
  // In YAML, the items of a list may stand as far left as the key that holds them.
  const isKey = /^[^-]*:$/.test(first.text.trim());
  const item = new RegExp(`^ {${indentOf(first.text)}}- `);
  function* texts(): Generator<string> {
    for (const { text } of linesOf(whole, first)) {
      yield isKey && item.test(text) ? ` ${text}` : text;
    }
  }
  return first.number + blockLength(texts());
}
