// Cuts a filter into tokens, as the parser asks for them.
import { NeedsRealJq } from "./syntax.js";

// `..` and `|=` are tokens only so that they are not taken for `.` and `|`.
const TOKEN =
  /[ \t\n]*(\.?[A-Za-z_]\w*|[\d.]*\d[\w.]*|"(?:[^"\\]|\\.)*"|\.\.|\/\/|[=!<>|]=|[^ \t\n]|$)/y;

export interface Tokens {
  /** The next token, or "" at the end. */
  peek(): string;
  next(): string;
  /** Consumes the next token if it is this one. */
  take(token: string): boolean;
  expect(token: string): void;
  /** The text from the next token on. */
  rest(): string;
}

export function tokenize(text: string): Tokens {
  let position = 0;
  const match = (): RegExpExecArray | null => {
    TOKEN.lastIndex = position;
    return TOKEN.exec(text);
  };
  const peek = (): string => match()?.[1] ?? "";
  const next = (): string => {
    const [whole = "", token = ""] = match() ?? [];
    position += whole.length;
    return token;
  };
  const take = (token: string): boolean => peek() === token && next() === token;
  const expect = (token: string): void => {
    if (!take(token)) throw new NeedsRealJq();
  };
  return { peek, next, take, expect, rest: () => text.slice(position) };
}
