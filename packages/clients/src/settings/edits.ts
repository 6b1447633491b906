// Edits that touch no byte but their own. Each removal here undoes its insertion exactly, which the
// libraries' own editors do not promise: they format the lines that they change.
import type { Edit } from "jsonc-parser";
import type { Place, Span } from "./document.js";

const COMMENT_OR_COMMA = /\/\/.*|#.*|\/\*[^]*?\*\/|,/g;

export function replace({ start, end }: Span, content: string): Edit {
  return { offset: start, length: end - start, content };
}

const insert = (offset: number, content: string): Edit => ({ offset, length: 0, content });

export function lineEndOf(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

/** The white space with which the line of this offset begins. */
export function indentAt(text: string, offset: number): string {
  const line = text.slice(text.lastIndexOf("\n", offset - 1) + 1, offset);
  return line.slice(0, line.length - line.trimStart().length);
}

/** Takes `count` items from the start of a list, and puts others in their place. */
export function replaceFirst(text: string, list: Place, count: number, items: string[]): Edit[] {
  const [first] = list.children;
  if (!first) return [insert(list.value.start + 1, items.join(", "))];
  const hasMore = list.children.length > count;
  const added = (hasMore ? [...items, ""] : items).join(separatorAt(text, first));
  const removals = list.children.slice(0, count).flatMap((item, index) => {
    const next = list.children[index + 1]?.start ?? list.value.end;
    return removeWithNextComma(text, item, next);
  });
  return [insert(first.start, added), ...removals];
}

/** Adds an entry at the end of a list or an object. */
export function append(text: string, { value, children }: Place, entry: string): Edit {
  const last = children.at(-1);
  return last ? insert(last.end, separatorAt(text, last) + entry) : insert(value.start + 1, entry);
}

/** Adds a key after another. */
export function addAfter(text: string, place: Place, key: string, value: string): Edit {
  const { entry, siblings } = place;
  const added = place.neighbour(key, value);
  if (siblings) return insert(entry.end, separatorAt(text, entry) + added);
  const endOfLine = entry.end + text.slice(entry.end).search(/\r?\n|$/);
  return insert(endOfLine, lineEndOf(text) + indentAt(text, entry.start) + added);
}

/** Takes an entry away, and leaves any comment beside it. */
export function remove(
  text: string,
  { entry, siblings }: Pick<Place, "entry" | "siblings">,
): Edit[] {
  if (!siblings) {
    const lineStart = text.lastIndexOf("\n", entry.start);
    const start = Math.max(0, text[lineStart - 1] === "\r" ? lineStart - 1 : lineStart);
    return [replace({ start, end: entry.end }, "")];
  }
  const index = siblings.findIndex(({ start }) => start === entry.start);
  const before = siblings[index - 1];
  if (!before) return removeWithNextComma(text, entry, siblings[1]?.start ?? text.length);
  const comma = commaIn(text, before.end, entry.start) ?? before.end;
  const hasComment = text.slice(comma + 1, entry.start).trim() !== "";
  return hasComment
    ? [replace({ start: comma, end: comma + 1 }, ""), replace(entry, "")]
    : [replace({ start: comma, end: entry.end }, "")];
}

function removeWithNextComma(text: string, entry: Span, limit: number): Edit[] {
  const comma = commaIn(text, entry.end, limit);
  if (comma === undefined) return [replace(entry, "")];
  const end = comma + 1 + text.slice(comma + 1, limit).search(/\S|$/);
  return [replace(entry, ""), replace({ start: comma, end }, "")];
}

/** The comma that follows an entry, past any comments. */
function commaIn(text: string, start: number, end: number): number | undefined {
  let from = start;
  for (const { 0: token, index } of text.slice(start, end).matchAll(COMMENT_OR_COMMA)) {
    if (text.slice(from, start + index).trim() !== "") return undefined;
    if (token === ",") return start + index;
    from = start + index + token.length;
  }
  return undefined;
}

/** A new entry gets a line of its own if this one has. */
function separatorAt(text: string, { start }: Span): string {
  const indent = indentAt(text, start);
  return text[start - indent.length - 1] === "\n" ? `,${lineEndOf(text)}${indent}` : ", ";
}
