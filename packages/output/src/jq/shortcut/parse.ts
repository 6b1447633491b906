import { type Comparison, growthOf, isIntegerKey, NeedsRealJq, type Node } from "./syntax.js";

const MAX_LENGTH = 1000;
const MAX_GROWTH = 16;

const COMPARISONS: readonly Comparison[] = ["==", "!=", "<", "<=", ">", ">="];
const NAME = /^[A-Za-z_]\w*$/;
const FIELD = /^\.[A-Za-z_]\w*$/;
const CONSTANTS = new Map([
  ["null", null],
  ["true", true],
  ["false", false],
]);

export interface Plan {
  /** The leading stages of the filter's pipeline that the shortcut can run. */
  head: Node & { parts: Node[] };
  /** The stages after them, for jq. Undefined if there are none. */
  tail: string | undefined;
}

export function plan(filter: string): Plan {
  const parts: Node[] = [];
  const head = { type: "pipe" as const, parts };
  // `$__loc__` counts lines from the start of the whole filter.
  if (filter.length > MAX_LENGTH || filter.includes("$__loc__")) return { head, tail: filter };
  const tokens = tokenize(filter);
  do {
    const tail = tokens.rest();
    const stage = wholeStage(tokens);
    if (!stage || growthOf(pipeOf([...parts, stage])) > MAX_GROWTH) return { head, tail };
    parts.push(stage);
  } while (tokens.take("|"));
  return { head, tail: undefined };
}

function wholeStage(tokens: Tokens): Node | undefined {
  try {
    const stage = comma(tokens);
    return tokens.peek() === "|" || tokens.peek() === "" ? stage : undefined;
  } catch (error) {
    if (error instanceof NeedsRealJq) return undefined;
    throw error;
  }
}

// From the loosest operator to the tightest.
const pipe = (tokens: Tokens): Node => joined(tokens, "|", "pipe", comma);
const comma = (tokens: Tokens): Node => joined(tokens, ",", "comma", or);
const or = (tokens: Tokens): Node => joined(tokens, "or", "or", and);
const and = (tokens: Tokens): Node => joined(tokens, "and", "and", comparison);

function joined(
  tokens: Tokens,
  separator: string,
  type: "pipe" | "comma" | "and" | "or",
  operand: (tokens: Tokens) => Node,
): Node {
  const first = operand(tokens);
  const parts = [first];
  while (tokens.take(separator)) parts.push(operand(tokens));
  return parts.length === 1 ? first : { type, parts };
}

function comparison(tokens: Tokens): Node {
  const left = term(tokens);
  const operator = COMPARISONS.find((candidate) => tokens.take(candidate));
  return operator ? { type: "compare", operator, parts: [left, term(tokens)] } : left;
}

function term(tokens: Tokens): Node {
  const token = tokens.next();
  const constant = CONSTANTS.get(token);
  if (constant !== undefined) return { type: "literal", value: constant };
  if (token.startsWith('"')) return { type: "literal", value: stringOf(token) };
  if (/^-?\d/.test(token)) return { type: "literal", value: numberOf(token) };

  const parts = start(token, tokens);
  for (let step = suffix(tokens); step; step = suffix(tokens)) parts.push(step);
  return parts.length === 1 && parts[0] ? parts[0] : pipeOf(parts);
}

function start(token: string, tokens: Tokens): Node[] {
  if (FIELD.test(token)) return [{ type: "field", key: token.slice(1) }];
  switch (token) {
    case ".":
      return tokens.peek().startsWith('"') ? [{ type: "field", key: stringOf(tokens.next()) }] : [];
    case "(":
      return [upTo(")", tokens)];
    case "[":
      return [{ type: "collect", body: upTo("]", tokens) }];
    case "{":
      return [object(tokens)];
    case "length":
    case "keys":
    case "not":
      return [{ type: token }];
    case "map":
      tokens.expect("(");
      return [{ type: "collect", body: pipeOf([{ type: "iterate" }, upTo(")", tokens)]) }];
    case "select":
    case "sort_by":
    case "group_by":
      tokens.expect("(");
      return [{ type: token, body: upTo(")", tokens) }];
    default:
      throw new NeedsRealJq();
  }
}

function suffix(tokens: Tokens): Node | undefined {
  if (FIELD.test(tokens.peek())) return { type: "field", key: tokens.next().slice(1) };
  if (tokens.take(".")) return { type: "field", key: stringOf(tokens.next()) };
  if (!tokens.take("[")) return undefined;
  if (tokens.take("]")) return { type: "iterate" };
  const step = subscript(tokens);
  tokens.expect("]");
  return step;
}

function subscript(tokens: Tokens): Node {
  if (tokens.peek().startsWith('"')) return { type: "field", key: stringOf(tokens.next()) };
  if (tokens.take(":")) return { type: "slice", from: undefined, to: indexOf(tokens.next()) };
  const from = indexOf(tokens.next());
  if (!tokens.take(":")) return { type: "index", index: from };
  return { type: "slice", from, to: tokens.peek() === "]" ? undefined : indexOf(tokens.next()) };
}

function object(tokens: Tokens): Node {
  const keys: string[] = [];
  const parts: Node[] = [];
  do {
    const token = tokens.next();
    const key = NAME.test(token) ? token : stringOf(token);
    if (isIntegerKey(key) || key === "__proto__") throw new NeedsRealJq();
    keys.push(key);
    // Without parentheses, jq takes only terms and pipes as a member's value.
    parts.push(tokens.take(":") ? joined(tokens, "|", "pipe", term) : { type: "field", key });
  } while (tokens.take(","));
  tokens.expect("}");
  return { type: "object", keys, parts };
}

function upTo(closing: string, tokens: Tokens): Node {
  const body = pipe(tokens);
  tokens.expect(closing);
  return body;
}

function pipeOf(parts: Node[]): Node {
  return { type: "pipe", parts };
}

// `..` and `|=` are tokens only so that they are not taken for `.` and `|`.
const TOKEN =
  /[ \t\n]*(\.?[A-Za-z_]\w*|-?[\d.]*\d[\w.]*|"(?:[^"\\]|\\.)*"|\.\.|[=!<>|]=|[^ \t\n]|$)/y;

interface Tokens {
  /** The next token, or "" at the end. */
  peek(): string;
  next(): string;
  /** Consumes the next token if it is this one. */
  take(token: string): boolean;
  expect(token: string): void;
  /** The text from the next token on. */
  rest(): string;
}

function tokenize(text: string): Tokens {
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

/** A string without interpolation. */
function stringOf(token: string): string {
  try {
    const value: unknown = JSON.parse(token);
    if (typeof value === "string" && value.isWellFormed()) return value;
  } catch {
    // Then it is not JSON's kind of string.
  }
  throw new NeedsRealJq();
}

/** jq remembers how a number was written, so only JavaScript's own spelling is taken. */
function numberOf(token: string): number {
  const value = Number(token);
  if (String(value) !== token || !(Math.abs(value) <= Number.MAX_SAFE_INTEGER)) {
    throw new NeedsRealJq();
  }
  return value;
}

/** jq holds an index in 32 bits. */
function indexOf(token: string): number {
  const value = numberOf(token);
  if (!Number.isInteger(value) || Math.abs(value) >= 2 ** 30) throw new NeedsRealJq();
  return value;
}
