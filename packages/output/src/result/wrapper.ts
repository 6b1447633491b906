// A code fence or a pair of tags round the main part of a text.
import { lineAt, trackFences } from "@mcp-sluice/internal/text";

// Servers put a few sentences round their tags, such as a warning that the data is untrusted.
const MAX_TEXT_AROUND = 1000;

const DOCUMENT_START = /^[ \t]*<(?:\?xml|!doctype|html|head|body|template|script)(?![\w-])/im;
const FENCE_LINE = /^(?:```|~~~).*\r?\n?/gm;

export interface Wrapped {
  /** What is inside, after as many line ends as stand before it, so that lines keep their numbers. */
  inside: string;
  outside: [string, string];
}

/** The part between the last closing tag near the end and its opening tag near the start. */
export function findTagged(text: string): Wrapped | undefined {
  const from = Math.max(0, text.length - MAX_TEXT_AROUND);
  const head = text.slice(0, MAX_TEXT_AROUND);
  // The data may hold closing tags too, and what follows one must not pass for the server's words.
  const closings = [...text.slice(from).matchAll(/<\/([\w-]+)>(?=\r?\n|$)/g)].toReversed();
  for (const { 1: name, index, 0: closing } of closings) {
    // The prose may name the tag too, but the real one starts a line.
    const opening = new RegExp(`^<${name}(?: [^<>\\n]*)?>`, "m").exec(head);
    if (!opening) continue;
    const [start, end] = [opening.index + opening[0].length, from + index];
    // The tags of a web page, a component or an XML file are a part of it, and wrap no data.
    if (start > end || DOCUMENT_START.test(text.slice(0, start))) continue;
    return wrapped(text, start, end, [
      text.slice(0, opening.index),
      text.slice(end + closing.length),
    ]);
  }
  return undefined;
}

/** The longest block of fenced code. */
export function findFenced(text: string): Wrapped | undefined {
  const isCode = trackFences();
  let opening: RegExpExecArray | undefined;
  let longest: { opening: RegExpExecArray; closing: RegExpExecArray } | undefined;
  for (const fence of text.matchAll(FENCE_LINE)) {
    isCode(fence[0]);
    // An empty line counts as code exactly while a fence is open.
    if (isCode("")) {
      opening ??= fence;
      continue;
    }
    const most = longest ? longest.closing.index - longest.opening.index : 0;
    if (opening && fence.index - opening.index > most) longest = { opening, closing: fence };
    opening = undefined;
  }
  if (!longest) return undefined;
  const { opening: first, closing: last } = longest;
  const outside: Wrapped["outside"] = [
    text.slice(0, first.index),
    text.slice(last.index + last[0].length),
  ];
  return wrapped(text, first.index + first[0].length, last.index, outside);
}

function wrapped(text: string, start: number, end: number, outside: Wrapped["outside"]): Wrapped {
  return { inside: "\n".repeat(lineAt(text, start) - 1) + text.slice(start, end), outside };
}

/** The note that keeps the server's own words with every answer drawn from the data between them. */
export function noteOnOutside(outside: readonly string[]): string | undefined {
  const parts = outside.map((part) => part.trim()).filter(Boolean);
  const length = parts.join("").length;
  if (length === 0) return undefined;
  if (length > MAX_TEXT_AROUND) return `${length} characters of text round the data were left out.`;
  return `Round the data, the result says: ${parts.map((part) => JSON.stringify(part)).join(" … ")}`;
}
