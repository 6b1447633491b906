import { estimateTokens } from "@mcp-sluice/formatters";
import { knownClient } from "@mcp-sluice/internal/mcp";
import { countLines } from "@mcp-sluice/internal/text";
import type { Settings } from "./options.js";

const DEFAULT_BUDGET: Budget = { bytes: 51_200, tokens: 8000 };
const DEFAULT_CEILING = 128 * 1024;

// The least that holds a notice and some data.
export const MIN_BYTES = 512;
export const MIN_TOKENS = 100;

// The estimate charges at least this little for a character, which bounds the text worth trying.
const MAX_BYTES_PER_TOKEN = 17;

// Blocks that are joined have a line end between each two.
const JOINTS = 8;

export interface Budget {
  bytes: number;
  tokens: number;
  /** Set for a client that counts lines. */
  lines?: number;
  /** The author's own count of tokens, in place of the estimate. */
  count?: (text: string) => number;
}

type CallersLimits = Partial<Record<"max_output_bytes" | "max_output_tokens", number | undefined>>;

export function ceilingOf(options: Settings): number {
  return options.ceilingBytes ?? Math.max(DEFAULT_CEILING, options.maxBytes ?? 0);
}

/** Refuses an author's default that no result could be fitted to. */
export function checkBudgetOptions({
  maxBytes,
  maxTokens,
  ceilingBytes,
  countTokens,
}: Settings): void {
  if (countTokens && !Number.isFinite(countTokens("a"))) {
    throw new TypeError(
      "The option countTokens must return a number, and not a list or a promise.",
    );
  }
  const limits = [
    ["maxBytes", maxBytes, MIN_BYTES],
    ["ceilingBytes", ceilingBytes, MIN_BYTES],
    ["maxTokens", maxTokens, MIN_TOKENS],
  ] as const;
  for (const [name, value, least] of limits) {
    if (value !== undefined && !(value >= least)) {
      throw new RangeError(`The option ${name} must be at least ${least}, not ${value}.`);
    }
  }
}

export function hasOwnBudget(params: CallersLimits): boolean {
  return params.max_output_bytes !== undefined || params.max_output_tokens !== undefined;
}

/** Whoever gives one limit, caller or author, lifts the other's default. The ceiling always holds. */
export function budgetOf(params: CallersLimits, options: Settings): Budget {
  checkBudgetOptions(options);
  const [bytes, tokens] = hasOwnBudget(params)
    ? [params.max_output_bytes, params.max_output_tokens]
    : [options.maxBytes, options.maxTokens];
  const given: Partial<Budget> =
    bytes === undefined && tokens === undefined
      ? { ...DEFAULT_BUDGET, ...knownClient(options.clientName).page }
      : { bytes, tokens };
  return {
    bytes:
      Math.min(given.bytes ?? Infinity, ceilingOf(options)) - (options.singleBlock ? JOINTS : 0),
    tokens: given.tokens ?? Infinity,
    lines: given.lines,
    count: options.countTokens,
  };
}

export function scale(budget: Budget, factor: number): Budget {
  // Infinity times zero is not a number.
  if (factor === 0) return { bytes: 0, tokens: 0, count: budget.count };
  const [bytes, tokens] = [Math.floor(budget.bytes * factor), Math.floor(budget.tokens * factor)];
  return { bytes, tokens, lines: budget.lines && budget.lines * factor, count: budget.count };
}

/** What is left of a budget after these lines. */
export function less(budget: Budget, lines: readonly string[]): Budget {
  const text = lines.map((line) => `${line}\n`).join("");
  return {
    bytes: Math.max(0, budget.bytes - Buffer.byteLength(text)),
    tokens: Math.max(0, budget.tokens - tokensIn(budget, [text])),
    lines: budget.lines && Math.max(1, budget.lines - countLines(text)),
    count: budget.count,
  };
}

/** No text of more bytes than this fits. */
export function mostBytes(budget: Budget): number {
  return Math.min(budget.bytes, budget.tokens * MAX_BYTES_PER_TOKEN);
}

export function isWithin(budget: Budget, given: string | readonly string[]): boolean {
  const texts = typeof given === "string" ? [given] : given;
  const units = totalOf(texts, (text) => text.length);
  if (units > mostBytes(budget)) return false;
  return surelyFits(budget, units) || fullness(budget, texts) <= 1;
}

/** A UTF-16 unit takes at most three bytes and a token at least one, so short text fits for sure. */
export function surelyFits({ bytes, tokens, lines = Infinity }: Budget, units: number): boolean {
  return units * 3 <= Math.min(bytes, tokens) && units <= lines;
}

/** The share of the budget that the texts take, by the limit that they come nearer to. */
export function fullness(budget: Budget, texts: readonly string[]): number {
  const bytes = totalOf(texts, (text) => Buffer.byteLength(text));
  const lines = budget.lines ? totalOf(texts, countLines) / budget.lines : 0;
  return Math.max(bytes / budget.bytes, tokensIn(budget, texts) / budget.tokens, lines);
}

function tokensIn({ tokens, count = estimateTokens }: Budget, texts: readonly string[]): number {
  return tokens === Infinity ? 0 : totalOf(texts, count);
}

function totalOf(texts: readonly string[], measure: (text: string) => number): number {
  return texts.reduce((sum, text) => sum + measure(text), 0);
}
