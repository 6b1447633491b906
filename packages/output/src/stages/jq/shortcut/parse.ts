import { isIntegerKey } from "@mcp-sluice/internal/json";
import { COUNTS, SUMS } from "../tallies.js";
import { regexOf } from "./patterns.js";
import {
  type Arrangement,
  BUILTIN_NAMES,
  type Comparison,
  growthOf,
  NeedsRealJq,
  type Node,
  type Operator,
} from "./syntax.js";
import { type Tokens, tokenize } from "./tokens.js";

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

const DEFINITIONS = new Map([
  ["first", ".[0]"],
  ["last", ".[-1]"],
  ["sort", "sort_by(.)"],
  ["unique", "unique_by(.)"],
  ["min", "min_by(.)"],
  ["max", "max_by(.)"],
]);
/** How each of these arranges the rows, and what it then takes of them. */
const BY_KEY = new Map<string, [Arrangement, string]>([
  ["sort_by", ["sorted", "."]],
  ["group_by", ["grouped", "."]],
  ["unique_by", ["grouped", "map(first)"]],
  ["min_by", ["least", "first"]],
  ["max_by", ["greatest", "first"]],
]);

export interface Plan {
  /** The leading stages of the filter's pipeline that the shortcut can run. */
  head: Node & { parts: Node[] };
  /** The stages after them, for jq. Undefined if there are none. */
  tail: string | undefined;
  /** The filter from each stage of the head on, in case jq must take over there. */
  tails: string[];
}

export function plan(filter: string): Plan {
  const parts: Node[] = [];
  const tails: string[] = [];
  const head = { type: "pipe" as const, parts };
  // These two count the lines of the whole filter and of the whole input.
  if (filter.length > MAX_LENGTH || /\$__loc__|input_line_number/.test(filter)) {
    return { head, tail: filter, tails };
  }
  const tokens = tokenize(filter);
  do {
    const tail = tokens.rest();
    const stage = wholeStage(tokens);
    if (!stage || growthOf(pipeOf([...parts, stage])) > MAX_GROWTH) return { head, tail, tails };
    parts.push(stage);
    tails.push(tail);
  } while (tokens.take("|"));
  return { head, tail: undefined, tails };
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
const comma = (tokens: Tokens): Node => joined(tokens, ",", "comma", alternative);
const alternative = (tokens: Tokens): Node => joined(tokens, "//", "alternative", or);
const or = (tokens: Tokens): Node => joined(tokens, "or", "or", and);
const and = (tokens: Tokens): Node => joined(tokens, "and", "and", comparison);

function joined(
  tokens: Tokens,
  separator: string,
  type: "pipe" | "comma" | "alternative" | "and" | "or",
  operand: (tokens: Tokens) => Node,
): Node {
  const first = operand(tokens);
  const parts = [first];
  while (tokens.take(separator)) parts.push(operand(tokens));
  return parts.length === 1 ? first : { type, parts };
}

function comparison(tokens: Tokens): Node {
  const left = sum(tokens);
  const operator = COMPARISONS.find((candidate) => tokens.take(candidate));
  return operator ? { type: "compare", operator, parts: [left, sum(tokens)] } : left;
}

const sum = (tokens: Tokens): Node => chained(tokens, ["+", "-"], product);
const product = (tokens: Tokens): Node => chained(tokens, ["*", "/"], factor);
// In jq a minus sign covers the whole product after it, so `12 / -2 * 3` is -2.
const factor = (tokens: Tokens): Node =>
  tokens.take("-") ? negated(product(tokens)) : term(tokens);
const member = (tokens: Tokens): Node => (tokens.take("-") ? negated(term(tokens)) : term(tokens));

function chained(tokens: Tokens, operators: Operator[], operand: (tokens: Tokens) => Node): Node {
  const take = (): Operator | undefined => operators.find((candidate) => tokens.take(candidate));
  let left = operand(tokens);
  for (let operator = take(); operator; operator = take()) {
    left = { type: "operator", operator, parts: [left, operand(tokens)] };
  }
  return left;
}

function negated(node: Node): Node {
  return { type: "operator", operator: "*", parts: [node, { type: "literal", value: -1 }] };
}

function term(tokens: Tokens): Node {
  const token = tokens.next();
  const constant = CONSTANTS.get(token);
  if (constant !== undefined) return { type: "literal", value: constant };
  if (token.startsWith('"')) return { type: "literal", value: stringOf(token) };
  if (/^\d/.test(token)) return { type: "literal", value: numberOf(token) };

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
    default:
      return tokens.take("(") ? call(token, tokens) : [named(token)];
  }
}

function named(token: string): Node {
  const definition = DEFINITIONS.get(token);
  if (definition) return pipe(tokenize(definition));
  const name = BUILTIN_NAMES.find((candidate) => candidate === token);
  if (!name) throw new NeedsRealJq();
  return { type: "builtin", name };
}

/** A function with arguments, from after its opening parenthesis. */
function call(name: string, tokens: Tokens): Node[] {
  const [how, then] = BY_KEY.get(name) ?? [];
  if (how && then) return [{ type: "arrange", how, body: upTo(")", tokens) }, pipe(tokenize(then))];
  switch (name) {
    case "map":
      return [{ type: "collect", body: pipeOf([{ type: "iterate" }, upTo(")", tokens)]) }];
    case "count_by":
      return [...call("map", tokens), pipe(tokenize(COUNTS))];
    case "sum_by": {
      const key = upTo(";", tokens);
      // Subtracting fails on text, and then real jq takes over and gives the error.
      const amount = pipeOf([upTo(")", tokens), pipe(tokenize("(. // 0) - 0"))]);
      const pair: Node = { type: "object", keys: ["key", "n"], parts: [key, amount] };
      return [{ type: "collect", body: pipeOf([{ type: "iterate" }, pair]) }, pipe(tokenize(SUMS))];
    }
    case "select":
      return [{ type: "select", body: upTo(")", tokens) }];
    case "startswith":
    case "endswith":
    case "contains": {
      const text: Node = { type: "literal", value: stringOf(tokens.next()) };
      tokens.expect(")");
      return [{ type: "operator", operator: name, parts: [pipeOf([]), text] }];
    }
    case "test": {
      const pattern = stringOf(tokens.next());
      const flags = tokens.take(";") ? stringOf(tokens.next()) : "";
      tokens.expect(")");
      return [{ type: "test", regex: regexOf(pattern, flags) }];
    }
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
  if (tokens.take(":")) return { type: "slice", from: undefined, to: indexOf(tokens) };
  const from = indexOf(tokens);
  if (!tokens.take(":")) return { type: "index", index: from };
  return { type: "slice", from, to: tokens.peek() === "]" ? undefined : indexOf(tokens) };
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
    parts.push(tokens.take(":") ? joined(tokens, "|", "pipe", member) : { type: "field", key });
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
function indexOf(tokens: Tokens): number {
  const value = (tokens.take("-") ? -1 : 1) * numberOf(tokens.next());
  if (!Number.isInteger(value) || Math.abs(value) >= 2 ** 30) throw new NeedsRealJq();
  return value;
}
