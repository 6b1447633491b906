// Parses and writes large JSON a piece at a time, since one native call on 50 MB would keep every
// other request waiting for a second.
import {
  isJsonObject,
  type JsonObject,
  type JsonValue,
  parseJson,
  stringifyJson,
} from "@mcp-sluice/internal/json";
import { pace } from "@mcp-sluice/internal/process";
import { partAt } from "./parts.js";
import { LARGE_TEXT } from "./recent.js";
import { sizeOf } from "./size.js";

const PIECE_LENGTH = 128 * 1024;
const SPACE = /[ \t\r\n]*/y;
const [QUOTE, COMMA, BACKSLASH] = [0x22, 0x2c, 0x5c];
const [OPENING, CLOSING] = [0x7b, 0x7d];
// `[` and `]` differ from the braces in this bit alone.
const BRACE_BIT = 0x20;

/** Gives what `parseJson` gives, and throws what it throws. */
export async function parseInPieces(text: string): Promise<JsonValue> {
  const start = afterSpace(text, 0);
  if (text.length < LARGE_TEXT || !"[{".includes(text.charAt(start))) return parseJson(text);
  const read = await readContainer(text, start, 0);
  if (afterSpace(text, read.end) < text.length) throw broken();
  return read.value;
}

/** The array or object that opens at this index, and the index after it. */
async function readContainer(
  text: string,
  opening: number,
  depth: number,
): Promise<{ value: JsonValue; end: number }> {
  const [open, close] = text[opening] === "[" ? "[]" : "{}";
  // A piece is parsed at its real depth, so that the limit on depth holds for the whole.
  const parse = (members: string): JsonValue => {
    const nested = `${"[".repeat(depth)}${open}${members}${close}${"]".repeat(depth)}`;
    return partAt(parseJson(nested), Array<number>(depth).fill(0)) ?? null;
  };
  const pieces: JsonValue[] = [];
  for (let start = opening + 1; ; ) {
    let { index: end, isLargeMember } = endOfPiece(text, start);
    const members = text.slice(start, end);
    if (isLargeMember) {
      // With null in the member's place, what stands before it is checked, and gives its key.
      const [key = ""] = Object.keys(parse(`${members} null`) ?? {});
      const member = await readContainer(text, end, depth + 1);
      pieces.push(open === "[" ? [member.value] : { [key]: member.value });
      end = afterSpace(text, member.end);
    } else {
      const followsComma = start > opening + 1;
      if (afterSpace(text, start) === end && (followsComma || text[end] === ",")) throw broken();
      pieces.push(parse(members));
    }
    await pace();
    if (text[end] === close) return { value: await joined(pieces), end: end + 1 };
    if (text[end] !== ",") throw broken();
    start = end + 1;
  }
}

/**
 * Where the members from `start` end: at their container's end, or at a comma once they fill a
 * piece. If the first member is a container that is longer than a piece, it is where that opens,
 * unless members must stay whole.
 */
export function endOfPiece(
  text: string,
  start: number,
  { wholeMembers = false } = {},
): { index: number; isLargeMember?: true } {
  let [depth, opening, comma] = [0, start, -1];
  for (let index = start; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code === QUOTE) index = closingQuote(text, index);
    else if ((code | BRACE_BIT) === OPENING) {
      if (depth++ === 0) opening = index;
    } else if ((code | BRACE_BIT) === CLOSING) {
      if (depth-- === 0) return { index };
    } else if (code === COMMA) {
      if (depth === 0) comma = index;
      if (index - start < PIECE_LENGTH || (wholeMembers && comma === -1)) continue;
      return comma === -1 ? { index: opening, isLargeMember: true } : { index: comma };
    }
  }
  return { index: text.length };
}

function closingQuote(text: string, opening: number): number {
  let index = opening + 1;
  while (index < text.length && text.charCodeAt(index) !== QUOTE) {
    index += text.charCodeAt(index) === BACKSLASH ? 2 : 1;
  }
  return index;
}

/** The members of all the pieces, which are all arrays or all objects. */
async function joined(pieces: JsonValue[]): Promise<JsonValue> {
  // Growing one array row by row would copy it again and again.
  if (pieces.every((piece) => Array.isArray(piece))) return Array<JsonValue>().concat(...pieces);
  const whole: JsonObject = {};
  for (const piece of pieces.filter(isJsonObject)) {
    // Assigning would take the key `__proto__` for the prototype.
    Object.defineProperties(whole, Object.getOwnPropertyDescriptors(piece));
    await pace();
  }
  return whole;
}

function afterSpace(text: string, index: number): number {
  SPACE.lastIndex = index;
  return SPACE.test(text) ? SPACE.lastIndex : index;
}

function broken(): SyntaxError {
  return new SyntaxError("The text is not one JSON value.");
}

/** Gives what `stringifyJson` gives. */
export async function stringifyInPieces(value: JsonValue): Promise<string> {
  const pieces: string[] = [];
  await write(value, pieces);
  return pieces.join("");
}

async function write(value: JsonValue, pieces: string[]): Promise<void> {
  if (typeof value !== "object" || value === null || sizeOf(value, LARGE_TEXT) <= LARGE_TEXT) {
    pieces.push(stringifyJson(value));
  } else if (isJsonObject(value)) {
    for (const [index, [key, member]] of Object.entries(value).entries()) {
      pieces.push(`${index === 0 ? "{" : ","}${JSON.stringify(key)}:`);
      await write(member, pieces);
      await pace();
    }
    pieces.push("}");
  } else {
    // The list may be the tool's own, which another call could change during a pause.
    const rows = value.slice();
    for (let start = 0, count = 1; start < rows.length; ) {
      const piece = stringifyJson(rows.slice(start, start + count)).slice(1, -1);
      pieces.push(start === 0 ? "[" : ",", piece);
      start += count;
      count = Math.ceil(count * Math.min(2, PIECE_LENGTH / piece.length));
      await pace();
    }
    pieces.push("]");
  }
}
