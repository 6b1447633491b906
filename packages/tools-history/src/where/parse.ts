import type { CallText, Wanted } from "../reader/timeline/call-text.js";
import type { Call } from "../reader/timeline/timeline.js";
import { type Field, fieldAt } from "./fields.js";
import { like, orderAgainst, rankAgainst, regexp, type Test } from "./tests.js";
import { nameOf, type Token, tokenize, whereError } from "./tokens.js";

const MAX_BYTES = 16 * 1024;
const MAX_DEPTH = 128;
const EXAMPLE = "For example: tool = 'Bash' AND (status = 'error' OR duration_ms > 5000).";
const KEYWORD = /^(?:and|or|not|in|between|like|regexp|null)$/i;

const ORDERS = new Map<string, (order: number) => boolean>([
  ["=", (order) => order === 0],
  ["==", (order) => order === 0],
  ["<", (order) => order < 0],
  ["<=", (order) => order <= 0],
  [">", (order) => order > 0],
  [">=", (order) => order >= 0],
]);

/** Undefined means that only the call's text can tell. So most calls need no read from disk. */
type Condition = (call: Call, text?: CallText) => boolean | undefined;

export interface Where {
  holds: Condition;
  wanted: Wanted;
}

interface Parser {
  tokens: Token[];
  at: number;
  depth: number;
  wanted: Wanted;
}

export async function parseWhere(where: string): Promise<Where> {
  if (Buffer.byteLength(where) > MAX_BYTES) {
    throw whereError({ position: 1 }, "it is longer than the limit of 16 KiB", "Shorten it.");
  }
  const parser: Parser = { tokens: tokenize(where), at: 0, depth: 0, wanted: {} };
  const holds = await or(parser);
  if (peek(parser).kind !== "end") throw unexpected(parser, "AND, OR or the end");
  return { holds, wanted: parser.wanted };
}

async function or(parser: Parser): Promise<Condition> {
  const parts = [await and(parser)];
  while (take(parser, "or")) parts.push(await and(parser));
  return decidedBy(true, parts);
}

async function and(parser: Parser): Promise<Condition> {
  const parts = [await unary(parser)];
  while (take(parser, "and")) parts.push(await unary(parser));
  return decidedBy(false, parts);
}

async function unary(parser: Parser): Promise<Condition> {
  if (take(parser, "not")) return not(await nested(parser, unary));
  if (!take(parser, "(")) return comparison(parser);
  const inner = await nested(parser, or);
  expect(parser, ")");
  return inner;
}

async function nested(
  parser: Parser,
  rule: (parser: Parser) => Promise<Condition>,
): Promise<Condition> {
  if (++parser.depth > MAX_DEPTH) {
    throw whereError(
      peek(parser),
      `it is nested past the limit of ${MAX_DEPTH} levels`,
      "Flatten it.",
    );
  }
  const condition = await rule(parser);
  parser.depth--;
  return condition;
}

async function comparison(parser: Parser): Promise<Condition> {
  const field = fieldAt(peek(parser));
  parser.at++;
  if (field.needs) parser.wanted[field.needs] = true;

  if (take(parser, "!=") || take(parser, "<>")) {
    return not(on(field, oneOf(field, [value(parser)])));
  }
  for (const [operator, accepts] of ORDERS) {
    if (!take(parser, operator)) continue;
    const compare = operator.startsWith("=") ? orderAgainst : rankAgainst;
    const order = compare(field, value(parser));
    return on(field, (found) => accepts(order(found)));
  }
  return take(parser, "not")
    ? not(on(field, await keywordTest(parser, field)))
    : on(field, await keywordTest(parser, field));
}

async function keywordTest(parser: Parser, field: Field): Promise<Test> {
  if (take(parser, "like")) return like(field, value(parser));
  if (take(parser, "regexp")) return regexp(field, value(parser));
  if (take(parser, "between")) {
    const low = rankAgainst(field, value(parser));
    expect(parser, "and");
    const high = rankAgainst(field, value(parser));
    return (found) => low(found) >= 0 && high(found) <= 0;
  }
  if (!take(parser, "in")) {
    throw unexpected(parser, "=, !=, <, <=, >, >=, IN, BETWEEN, LIKE or REGEXP");
  }
  expect(parser, "(");
  const values = [value(parser)];
  while (take(parser, ",")) values.push(value(parser));
  expect(parser, ")");
  return oneOf(field, values);
}

function oneOf(field: Field, values: Token[]): Test {
  const orders = values.map((written) => orderAgainst(field, written));
  return (found) => orders.some((order) => order(found) === 0);
}

function on(field: Field, test: Test): Condition {
  return (call, text) => {
    const found = field.of(call, text);
    return found === undefined ? undefined : found !== null && test(found);
  };
}

function not(condition: Condition): Condition {
  return (call, text) => {
    const holds = condition(call, text);
    return holds === undefined ? undefined : !holds;
  };
}

/** OR is decided by one part that is true, and AND by one that is false. */
function decidedBy(decisive: boolean, parts: Condition[]): Condition {
  return (call, text) => {
    let verdict: boolean | undefined = !decisive;
    for (const part of parts) {
      const holds = part(call, text);
      if (holds === decisive) return decisive;
      if (holds === undefined) verdict = undefined;
    }
    return verdict;
  };
}

function value(parser: Parser): Token {
  const token = peek(parser);
  const isValue = token.kind === "text" || (token.kind === "word" && !KEYWORD.test(token.value));
  if (!isValue) throw unexpected(parser, "a value");
  parser.at++;
  return token;
}

function peek({ tokens, at }: Parser): Token {
  return tokens[at] ?? { kind: "end", value: "", position: 1 };
}

function take(parser: Parser, word: string): boolean {
  const { kind, value: found } = peek(parser);
  if (kind === "text" || found.toLowerCase() !== word) return false;
  parser.at++;
  return true;
}

function expect(parser: Parser, word: string): void {
  if (!take(parser, word)) throw unexpected(parser, word.toUpperCase());
}

function unexpected(parser: Parser, expected: string): Error {
  const token = peek(parser);
  return whereError(token, `expected ${expected}, found ${nameOf(token)}`, EXAMPLE);
}
